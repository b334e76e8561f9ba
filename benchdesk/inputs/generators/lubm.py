"""Universities after the profile of the Lehigh University Benchmark, a department at a time.

Each department has a seed of its own, so a smaller data set is the beginning of a larger one.
"""

import math
import re
from collections.abc import Iterable, Iterator
from random import Random

from benchdesk.inputs import rdf
from benchdesk.paths import bundled

NAMESPACE = "http://swat.cse.lehigh.edu/onto/univ-bench.owl#"
Fact = tuple[str, str, str]  # the property is a local name; after `a`, so is the class

_DEGREE_POOL = 1000  # universities that give degrees, whatever the scale
_DEGREES = ("undergraduateDegreeFrom", "mastersDegreeFrom", "doctoralDegreeFrom")
_STAFF = {  # how many a department has, and how many publications each of them
    "FullProfessor": ((7, 10), (15, 20)),
    "AssociateProfessor": ((10, 14), (10, 18)),
    "AssistantProfessor": ((8, 11), (5, 10)),
    "Lecturer": ((5, 7), (0, 5)),
}
_FACULTY = ("Faculty", "Employee", "Person")
_ALSO = {  # the other classes of an instance
    **dict.fromkeys(_STAFF, ("Professor", *_FACULTY)),
    "Lecturer": _FACULTY,
    **dict.fromkeys(("UndergraduateStudent", "GraduateStudent"), ("Student", "Person")),
    **dict.fromkeys(("University", "Department", "ResearchGroup"), ("Organization",)),
    "ResearchAssistant": ("Employee",),
    "Course": ("Work",),
    "GraduateCourse": ("Course", "Work"),
}


def generate(universities: float, seed: int, *, entailed: bool = False) -> Iterator[str]:
    """N-Triples, the ontology first. A fraction of a university is some of its departments.

    With `entailed`, all that the ontology implies about the individuals is written out too.
    """
    yield ontology()
    declared: set[str] = set()
    for number in range(math.ceil(universities)):
        departments = Random(f"{seed}/{number}").randint(15, 25)
        university = _university(number)
        for place in range(max(1, round(departments * min(1, universities - number)))):
            facts = [(university, "name", f'"University{number}"')] * (place == 0)
            facts += _Department(number, place, Random(f"{seed}/{number}/{place}")).facts
            named = (university, *(value for _, link, value in facts if link in _DEGREES))
            fresh = [each for each in dict.fromkeys(named) if each not in declared]
            declared.update(fresh)
            facts += [(each, "a", "University") for each in fresh]
            yield _text(
                dict.fromkeys([*facts, *_implied(facts, university)]) if entailed else facts
            )


def ontology() -> str:
    """As N-Triples, with labels for blank nodes that are the same every time."""
    file = bundled("resources", "suites", "lubm.ttl")
    text = "".join(f"{quad.triple} .\n" for quad in rdf.triples(file, "turtle"))
    labels: dict[str, int] = {}
    return re.sub(r"_:\w+", lambda node: f"_:b{labels.setdefault(node[0], len(labels))}", text)


def _university(number: int) -> str:
    return f"<http://www.University{number}.edu>"


def _text(facts: Iterable[Fact]) -> str:
    return "".join(
        f"{subject} <{rdf.RDF}type> <{NAMESPACE}{value}> .\n"
        if link == "a"
        else f"{subject} <{NAMESPACE}{link}> {value} .\n"
        for subject, link, value in facts
    )


def _implied(facts: list[Fact], university: str) -> Iterator[Fact]:
    for subject, link, value in facts:
        if link == "a":
            yield from ((subject, "a", name) for name in _ALSO.get(value, ()))
        elif link in ("worksFor", "memberOf"):
            yield from ((subject, "memberOf", value), (value, "member", subject))
        elif link in _DEGREES:
            yield from ((subject, "degreeFrom", value), (value, "hasAlumnus", subject))
        elif link == "headOf":
            yield subject, "a", "Chair"
        elif link == "subOrganizationOf":
            yield subject, link, university


class _Department:
    def __init__(self, university: int, number: int, chance: Random) -> None:
        self._chance = chance
        self._host = f"Department{number}.University{university}.edu"
        self._iri = f"<http://www.{self._host}>"
        self.facts: list[Fact] = [
            (self._iri, "a", "Department"),
            (self._iri, "name", f'"Department{number}"'),
            (self._iri, "subOrganizationOf", _university(university)),
        ]
        self._courses: dict[str, list[str]] = {"Course": [], "GraduateCourse": []}
        self._professors: list[str] = []
        self._papers: list[str] = []
        staff = sum(self._hire(rank) for rank in _STAFF)
        self._undergraduates(chance.randint(8 * staff, 14 * staff))
        self._graduates(chance.randint(3 * staff, 4 * staff))
        for place in range(chance.randint(10, 20)):
            group = f"<http://www.{self._host}/ResearchGroup{place}>"
            self.facts += [(group, "a", "ResearchGroup"), (group, "subOrganizationOf", self._iri)]

    def _new(self, kind: str, number: int, under: str = "") -> str:
        iri = f"{(under or self._iri)[:-1]}/{kind}{number}>"
        self.facts += [(iri, "a", kind), (iri, "name", f'"{kind}{number}"')]
        return iri

    def _person(self, kind: str, number: int, tie: str, degrees: int) -> str:
        person = self._new(kind, number)
        self.facts += [
            (person, tie, self._iri),
            (person, "emailAddress", f'"{kind}{number}@{self._host}"'),
            (person, "telephone", '"xxx-xxx-xxxx"'),
        ]
        for degree in _DEGREES[:degrees]:
            self.facts.append((person, degree, _university(self._chance.randrange(_DEGREE_POOL))))
        return person

    def _some(self, things: list[str], least: int, most: int) -> list[str]:
        return self._chance.sample(things, self._chance.randint(least, most))

    def _hire(self, rank: str) -> int:
        chance, (posts, papers) = self._chance, _STAFF[rank]
        hired = [self._person(rank, n, "worksFor", 3) for n in range(chance.randint(*posts))]
        for person in hired:
            for kind, courses in self._courses.items():
                for _ in range(chance.randint(1, 2)):
                    courses.append(self._new(kind, len(courses)))
                    self.facts.append((person, "teacherOf", courses[-1]))
            for number in range(chance.randint(*papers)):
                self._papers.append(self._new("Publication", number, person))
                self.facts.append((self._papers[-1], "publicationAuthor", person))
            if rank != "Lecturer":
                self._professors.append(person)
                self.facts.append((person, "researchInterest", f'"Research{chance.randrange(30)}"'))
        if rank == "FullProfessor":
            self.facts.append((chance.choice(hired), "headOf", self._iri))
        return len(hired)

    def _student(self, kind: str, number: int, courses: list[str], *, graduate: bool) -> str:
        student = self._person(kind, number, "memberOf", int(graduate))
        self.facts += [(student, "takesCourse", course) for course in courses]
        if graduate or self._chance.random() < 1 / 5:
            self.facts.append((student, "advisor", self._chance.choice(self._professors)))
        return student

    def _undergraduates(self, count: int) -> None:
        for number in range(count):
            courses = self._some(self._courses["Course"], 2, 4)
            self._student("UndergraduateStudent", number, courses, graduate=False)

    def _graduates(self, count: int) -> None:
        students = []
        for number in range(count):
            courses = self._some(self._courses["GraduateCourse"], 1, 3)
            students.append(self._student("GraduateStudent", number, courses, graduate=True))
            papers = self._some(self._papers, 0, 5)
            self.facts += [(paper, "publicationAuthor", students[-1]) for paper in papers]
        self._chance.shuffle(students)
        assisted = self._some(self._courses["Course"], math.ceil(count / 5), count // 4)
        for course in assisted:
            student = students.pop()
            self.facts += [
                (student, "a", "TeachingAssistant"),
                (student, "teachingAssistantOf", course),
            ]
        researchers = self._some(students, math.ceil(count / 4), count // 3)
        self.facts += [(student, "a", "ResearchAssistant") for student in researchers]
