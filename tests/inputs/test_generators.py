import csv
import hashlib
import threading
from collections import Counter

import pyoxigraph as ox
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from benchdesk.errors import BenchdeskError
from benchdesk.inputs.generators import bsbm, lubm, mixes, templates
from benchdesk.inputs.generators.suites import SUITES, DataSet, read_scales
from benchdesk.process.child import StoppedError
from tests.engines.servers import answers
from tests.support import of, run, write

PREFIXES = {"ub": lubm.NAMESPACE, "bsbm": bsbm.BSBM, "rev": "http://purl.org/stuff/rev#"}
seeds = st.integers(0, 10**9)


def stored(blocks):
    """Strictly parsed, and with no triple written twice."""
    text, store = "".join(blocks), ox.Store()
    store.load(text, ox.RdfFormat.N_TRIPLES)
    assert len(store) == text.count("\n")
    return store


def counts(store, pattern):
    """How often the pattern matches for each ?x."""
    return Counter(row["x"] for row in store.query(f"SELECT ?x {{ {pattern} }}", prefixes=PREFIXES))


def span(store, pattern):
    found = counts(store, pattern).values()
    return min(found), max(found)


def within(store, pattern, least, most):
    low, high = span(store, pattern)
    return least <= low <= high <= most


@settings(max_examples=4)
@given(seeds)
def test_departments_follow_the_profile_of_lubm(seed):
    store = stored(lubm.generate(0.2, seed))
    for rank, posts, papers in (
        ("FullProfessor", (7, 10), (15, 20)),
        ("AssociateProfessor", (10, 14), (10, 18)),
        ("AssistantProfessor", (8, 11), (5, 10)),
        ("Lecturer", (5, 7), (0, 5)),
    ):
        assert within(store, f"[] a ub:{rank} ; ub:worksFor ?x", *posts)
        assert within(store, f"?x a ub:{rank} . [] ub:publicationAuthor ?x", *papers)
    for kind in ("Course", "GraduateCourse"):
        assert span(store, f"?x ub:teacherOf [ a ub:{kind} ]") == (1, 2)
    assert span(store, "?x a ub:UndergraduateStudent ; ub:takesCourse [ a ub:Course ]") == (2, 4)
    assert span(store, "?x a ub:GraduateStudent ; ub:takesCourse [ a ub:GraduateCourse ]") == (1, 3)
    assert within(store, "[] a ub:ResearchGroup ; ub:subOrganizationOf ?x", 10, 20)
    for once in ("teacherOf", "teachingAssistantOf", "headOf"):
        assert span(store, f"[] ub:{once} ?x") == (1, 1)
    for department, staff in counts(store, "[] ub:worksFor ?x").items():

        def members(kind, department=department):
            return counts(store, f"[] a ub:{kind} ; ub:memberOf ?x")[department]

        graduates = members("GraduateStudent")
        assert 8 <= members("UndergraduateStudent") / staff <= 14
        assert 3 <= graduates / staff <= 4
        assert 1 / 5 <= members("TeachingAssistant") / graduates <= 1 / 4
        assert 1 / 4 <= members("ResearchAssistant") / graduates <= 1 / 3


def test_a_smaller_lubm_is_the_beginning_of_a_larger_and_the_seed_decides():
    small, large = "".join(lubm.generate(0.1, 0)), "".join(lubm.generate(1.1, 0))
    assert large.startswith(small)
    assert 15 <= large.count("#subOrganizationOf> <http://www.University0.edu>") <= 25
    assert "Department0.University1.edu" in large
    assert small != "".join(lubm.generate(0.1, 1))


def test_a_seed_gives_the_same_bytes_everywhere_and_in_every_version():
    market = bsbm.Market(100, 0)
    texts = ["".join(lubm.generate(0.1, 0)), "".join(market.generate())]
    texts += ["".join(mixes.mix(name, market).values()) for name in mixes.ORDERS]
    digests = ["fcb6190e15e1", "c6cdf1e64cd6", "12d87ae0e6ce", "9505b1356a85"]
    assert [hashlib.sha256(text.encode()).hexdigest()[:12] for text in texts] == digests


def test_precomputed_data_gives_a_store_the_answers_that_a_reasoner_infers(tmp_path):
    def asked(engine, entailed):
        data, queries = DataSet("lubm", 0.1, 3, entailed).write(tmp_path, print, threading.Event())
        result = run(tmp_path, [engine], [{"load": data}, {"query": queries}])
        return of(result, engine, "query")

    inferred, looked_up = asked("pellet", False), asked("oxigraph", True)
    assert [each.answer for each in inferred] == [each.answer for each in looked_up]
    assert sum(count > 0 for count in answers(inferred)) >= 12


def reference_data(corpus):
    store = ox.Store()
    for file in (corpus / "lubm" / "data").iterdir():
        store.load(path=file, format=ox.RdfFormat.RDF_XML, base_iri="urn:header")
    store.update("DELETE WHERE { <urn:header> ?p ?o }")
    return store.dump(format=ox.RdfFormat.N_TRIPLES, from_graph=ox.DefaultGraph()).decode()


@pytest.mark.parametrize("whose", ["published", "ours"])
def test_pellet_gives_the_published_answer_counts_on_the_reference_data(corpus, tmp_path, whose):
    folder = corpus / "lubm"
    steps = [{"load": folder / "univ-bench.owl"}, {"load": folder / "data"}]
    steps.append({"query": folder / "queries"})
    if whose == "ours":
        theirs = "http://www.lehigh.edu/%7Ezhp2/2004/0401/univ-bench.owl#"
        write(tmp_path, {f"q/{name}.rq": text for name, text in templates.queries("lubm").items()})
        data = reference_data(corpus).replace(theirs, lubm.NAMESPACE)
        write(tmp_path, {"data.nt": lubm.ontology() + data})
        steps = [{"load": "data.nt"}, {"query": "q/"}]
    result = run(tmp_path, ["pellet"], steps, timeout="3 min")
    with (folder / "answer-counts.csv").open() as table:
        published = [int(row["published_complete"]) for row in csv.DictReader(table)]
    assert answers(of(result, "pellet", "query")) == published
    assert len(published) == 14


@settings(max_examples=3, phases=[Phase.generate])
@given(st.integers(100, 150), seeds)
def test_bsbm_has_its_amounts_and_every_query_of_a_mix_has_an_answer(size, seed):
    market = bsbm.Market(size, seed)
    store = stored(market.generate())
    for pattern, each in (
        ("?x a bsbm:Product", 1),
        ("?x bsbm:product [ a bsbm:Product ] ; bsbm:vendor [ a bsbm:Vendor ]", 20),
        ("?x bsbm:reviewFor [ a bsbm:Product ] ; rev:reviewer [ bsbm:country [] ]", 10),
    ):
        assert counts(store, pattern).total() == each * size
    assert counts(store, "?x bsbm:rating1 []").total() / size == pytest.approx(7, abs=0.6)
    assert span(store, "?x a [ a bsbm:ProductType ]") == (3, 3)
    for name, length in (("bsbm", 25), ("bsbm-bi", 15)):
        queries = mixes.mix(name, market)
        assert len(queries) == length
        assert [key for key, text in queries.items() if not any(store.query(text))] == []


@pytest.mark.parametrize(
    ("products", "widths"), [(50, [1, 4, 16]), (3000, [1, 6, 48, 96]), (30_000, [1, 8, 64, 512])]
)
def test_the_tree_of_product_types_grows_with_the_scale(products, widths):
    assert list(map(len, bsbm.Market(products, 0).levels)) == widths


def test_scales_are_read_as_people_type_them():
    assert read_scales(SUITES["lubm"], ["Medium,", "small,large", "0.5;", "1"]) == [0.5, 1, 10, 100]
    for suite, word in (("lubm", "0,5"), ("bsbm", "1,000"), ("bsbm", "150.5"), ("lubm", "9999")):
        with pytest.raises(ValueError, match=f"'{word}' is no scale"):
            read_scales(SUITES[suite], [word])


def test_a_cancelled_data_set_leaves_no_file_and_an_edited_query_is_kept(tmp_path):
    wanted, stop = DataSet("lubm", 0.05, 0), threading.Event()
    with pytest.raises(StoppedError):
        wanted.write(tmp_path, lambda line: stop.set(), stop)
    assert not list(tmp_path.iterdir())
    _, queries = wanted.write(tmp_path, print, threading.Event())
    (queries / "q01.rq").write_text("ASK {}")
    with pytest.raises(BenchdeskError, match=r"q01\.rq has been changed"):
        wanted.write(tmp_path, print, threading.Event())
    assert (queries / "q01.rq").read_text() == "ASK {}"
