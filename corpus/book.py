"""A three-chapter book, as it might come back from being merged out of its chapter files.

The place, the records and the events are invented.
"""

from corpus import builder as b
from corpus.builder import ITALIC, bookmark, heading, note, noteref, p, ref, run


def book() -> bytes:
    body = [
        p(run("The Tide Mill at Saltern Creek", '<w:b/><w:sz w:val="48"/>'), ref(1, custom="*")),
        heading("Chapter 1: The Lease"),
        p(
            "A mill stood at the creek's mouth by 1611, when the manor let it for forty years.",
            bookmark("_Ref1001", ref(2)),
            " The tenant was to keep the causeway in repair, and might cut timber to do so.",
            ref(3),
        ),
        p(
            "The pond filled twice a day, so the miller kept the moon's hours and not the sun's.",
            ref(5),
            " The rent never changed.",
            ref(2),
        ),
        b.section(),
        heading("Chapter 2: The Flood"),
        p(
            "The storm of November 1703 took away the sluice and ninety feet of the causeway.",
            ref(7),
            " The parish and the manor each held that the other must pay.",
            bookmark("_Ref1002", ref(6)),
        ),
        b.section(b.RESTART),
        heading("Chapter 3: Steam"),
        p(
            "When a roller mill opened on the quay, the carts stopped coming.",
            ref(8),
            " The wheel turned for cattle feed until 1926.",
            ref(9),
        ),
    ]
    footnotes = [
        note(1, "With thanks to the county record office.", mark="*"),
        note(2, "Manor court roll, 1611."),
        note(3, "Survey of the manor, 1622; for the lease see ", run("supra", ITALIC), " note 1."),
        note(4, "A paragraph on eels stood here in the first draft."),
        note(5, "Tide tables in the mill book, 1688."),
        note(6, "Quarter sessions order, 1704."),
        note(7, "Vestry minutes, 1703. The dispute is in note ", noteref("_Ref1002", "1"), "."),
        note(8, "Harbour dues ledger, 1884."),
        note(9, "Sale catalogue, 1927."),
    ]
    return b.document(*body, footnotes=footnotes)
