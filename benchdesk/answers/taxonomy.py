"""The canonical class hierarchy.

Two hierarchies are equal when they entail the same pairs of named classes and have the same
unsatisfiable classes. Direct or redundant edges, and cycles or equivalences, make no difference.
"""

from collections.abc import Iterable, Iterator, Mapping

from benchdesk.answers.answer import INCONSISTENT, Answer, Body, digest

THING = "http://www.w3.org/2002/07/owl#Thing"
NOTHING = "http://www.w3.org/2002/07/owl#Nothing"


def taxonomy(superclasses: Mapping[str, Iterable[str]]) -> Answer:
    """From some superclasses of each class: any set of edges that entails the hierarchy."""
    graph = {name: set(above) for name, above in superclasses.items()}
    for name in {THING, NOTHING}.union(*graph.values()):
        graph.setdefault(name, set())
    graph[NOTHING] = set()
    universal = graph[THING] - {THING}
    for name, above in graph.items():
        if name != NOTHING:
            above |= universal

    group_of: dict[str, int] = {}
    groups: list[list[str]] = []
    ancestors: list[frozenset[int]] = []
    parents: list[set[int]] = []
    unsatisfiable: set[str] = set()
    pairs = 0
    for component in _components(graph):
        targets = set().union(*(graph[name] for name in component))
        if NOTHING in component or not unsatisfiable.isdisjoint(targets):
            unsatisfiable.update(component)
        elif members := sorted(name for name in component if name != THING):
            stated = {group_of[name] for name in targets if name in group_of}
            inherited = frozenset().union(*(ancestors[group] for group in stated))
            parents.append(stated - inherited)
            ancestors.append(inherited | stated)
            group_of |= dict.fromkeys(members, len(groups))
            groups.append(members)
            pairs += len(members) * (len(members) - 1 + sum(len(groups[g]) for g in ancestors[-1]))
    if THING in unsatisfiable:
        return INCONSISTENT

    order = sorted(range(len(groups)), key=groups.__getitem__)
    place = {group: index for index, group in enumerate(order)}
    body = {
        "kind": "taxonomy",
        "groups": [groups[group] for group in order],
        "parents": [sorted(place[parent] for parent in parents[group]) for group in order],
        "unsatisfiable": sorted(unsatisfiable - {NOTHING}),
    }
    # A class that is in no pair says nothing, and engines differ on whether they list it.
    telling = [
        (groups[group], sorted(groups[parent][0] for parent in parents[group]))
        for group in order
        if parents[group] or len(groups[group]) > 1
    ]
    return Answer(digest(["taxonomy", telling, body["unsatisfiable"]]), pairs, body)


def _components(graph: Mapping[str, set[str]]) -> Iterator[list[str]]:
    """Tarjan's strongly connected components, each after all those that it reaches."""
    low: dict[str, int] = {}
    done = len(graph)
    stack: list[str] = []
    for root in graph:
        if root in low:
            continue
        low[root] = 0
        stack.append(root)
        work = [(root, 0, iter(graph[root]))]
        while work:
            name, position, targets = work[-1]
            for target in targets:
                if target not in low:
                    low[target] = len(stack)
                    work.append((target, len(stack), iter(graph[target])))
                    stack.append(target)
                    break
                low[name] = min(low[name], low[target])
            else:
                work.pop()
                if low[name] == position:
                    yield stack[position:]
                    low |= dict.fromkeys(stack[position:], done)
                    del stack[position:]
                elif work:
                    low[work[-1][0]] = min(low[work[-1][0]], low[name])


def closure(body: Body) -> dict[str, set[str]]:
    """Each satisfiable class with all its superclasses, itself included."""
    groups, parents = body["groups"], body["parents"]
    graph = {
        group[0]: {groups[parent][0] for parent in above}
        for group, above in zip(groups, parents, strict=True)
    }
    members = {group[0]: group for group in groups}
    closed: dict[str, set[str]] = {}
    for (first,) in _components(graph):
        every = set(members[first]).union(*(closed[parent] for parent in graph[first]))
        closed |= dict.fromkeys(members[first], every)
    return closed
