"""The canonical class hierarchy.

Two hierarchies are equal when they entail the same pairs of named classes and have the same
unsatisfiable classes. Direct or redundant edges, and cycles or equivalences, make no difference.
"""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain

from benchdesk.answers.answer import INCONSISTENT, Answer, Body, digest

THING = "http://www.w3.org/2002/07/owl#Thing"
NOTHING = "http://www.w3.org/2002/07/owl#Nothing"
_NO_GROUP = -1


@contextmanager
def _without_collections() -> Iterator[None]:
    """Millions of small objects and no cycle: looking for cycles would take half of the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_without_collections()
def taxonomy(superclasses: Mapping[str, Iterable[str]]) -> Answer:
    """From some superclasses of each class: any set of edges that entails the hierarchy."""
    names = sorted({THING, NOTHING, *superclasses, *chain.from_iterable(superclasses.values())})
    number = dict(zip(names, range(len(names)), strict=True))
    top, bottom = number[THING], number[NOTHING]
    universal = tuple(superclasses.get(THING, ()))
    edges = [
        tuple(map(number.__getitem__, (*superclasses.get(name, ()), *universal))) for name in names
    ]
    edges[bottom] = ()
    del number

    # A group of equivalent classes goes by its first member, which sorts first too.
    leader = [_NO_GROUP] * len(names)
    groups: dict[int, list[int]] = {}  # those of several classes
    parents: dict[int, tuple[int, ...]] = {}
    above: dict[
        int, tuple[int, ...]
    ] = {}  # all of its superclasses, for a group that has subclasses
    inner = set(chain.from_iterable(edges))
    unsatisfiable: set[int] = set()
    pairs = 0
    for component in _components(edges):
        alone = len(component) == 1
        targets = edges[component[0]] if alone else [t for each in component for t in edges[each]]
        if bottom in component or not unsatisfiable.isdisjoint(targets):
            unsatisfiable.update(component)
            continue
        members = sorted(component)
        if top in members:
            members.remove(top)
            if not members:
                continue
        stated = set(map(leader.__getitem__, targets))
        stated.discard(_NO_GROUP)
        first = members[0]
        parents[first], ancestors = _reduced(stated, above)
        pairs += len(members) * (len(members) - 1 + len(ancestors))
        if not alone:
            groups[first] = members
        if not alone or first in inner:
            above[first] = (*ancestors, *members)
        for member in members:
            leader[member] = first
    if top in unsatisfiable:
        return INCONSISTENT
    del above, edges

    order = sorted(parents)
    place = dict(zip(order, range(len(order)), strict=True))
    named = [[names[each] for each in groups.get(first, (first,))] for first in order]
    body = {
        "kind": "taxonomy",
        "groups": named,
        "parents": [list(map(place.__getitem__, parents[first])) for first in order],
        "unsatisfiable": [names[each] for each in sorted(unsatisfiable - {bottom})],
    }
    # A class that is in no pair says nothing, and engines differ on whether they list it.
    telling = [
        (group, *map(names.__getitem__, parents[first]))
        for first, group in zip(order, named, strict=True)
        if parents[first] or len(group) > 1
    ]
    return Answer(digest(["taxonomy", telling, body["unsatisfiable"]]), pairs, body)


def _reduced(
    stated: set[int], above: Mapping[int, tuple[int, ...]]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The direct ones among the `stated` parents, and all the superclasses that they lead to."""
    if len(stated) < 2:
        return tuple(stated), above[stated.pop()] if stated else ()
    direct: list[int] = []
    reached: set[int] = set()
    # A class has more superclasses than any of its own superclasses has.
    for parent in sorted(stated, key=lambda each: -len(above[each])):
        if parent not in reached:
            direct.append(parent)
            reached.update(above[parent])
    return tuple(sorted(direct)), tuple(reached)


def _components(edges: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Tarjan's strongly connected components, each after all those that it reaches."""
    done = len(edges)
    low = [-1] * done
    stack: list[int] = []
    for root in range(done):
        if low[root] >= 0:
            continue
        low[root] = 0
        stack.append(root)
        work = [(root, 0, iter(edges[root]))]
        while work:
            node, position, targets = work[-1]
            for target in targets:
                if low[target] < 0:
                    low[target] = len(stack)
                    work.append((target, len(stack), iter(edges[target])))
                    stack.append(target)
                    break
                if low[target] < low[node]:
                    low[node] = low[target]
            else:
                work.pop()
                if low[node] == position:
                    component = stack[position:]
                    del stack[position:]
                    for member in component:
                        low[member] = done
                    yield component
                elif low[node] < low[work[-1][0]]:
                    low[work[-1][0]] = low[node]


def closure(body: Body) -> dict[str, set[str]]:
    """Each satisfiable class with all its superclasses, itself included."""
    groups, parents = body["groups"], body["parents"]
    closed: dict[str, set[str]] = {}
    for (group,) in _components(parents):
        every = set(groups[group]).union(*(closed[groups[each][0]] for each in parents[group]))
        closed |= dict.fromkeys(groups[group], every)
    return closed
