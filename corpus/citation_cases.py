"""Every form of typed reference, with a near miss. `[2]` marks a number that must follow its note.

The cases are model-labelled.
"""

from corpus.builder import cites, document, notes

FORMS = [
    ("Ledger, supra note [2], at 14.", "The supra-national note 2 was void."),
    ("Ledger, supra, note [2].", "Ledger, supra, at 2."),
    ("See infra notes [63]–[65], [69].", "Infra-red notes 3–5 were faint."),
    ("See supra notes [2] and [4], 12 U.S.C. § 1.", "The bank notes 2 and 4 were forged."),
    ("See text accompanying note [4].", "The accompanying guidance note 4 says so."),
    ("See supra text accompanying notes [1]-[2].", "The text of promissory note 2 is lost."),
    ("See footnote [7].", "See footnote 7 of the judgment."),
    ("See also footnote\xa0[7], where it is quoted.", "See footnote 4 on page 275 of the report."),
    ("As note [4] above shows.", "As shown above. Note 4 was paid in full."),
    ("It is discussed in footnote [68] below.", "The court said so in footnote 8."),
    ("Ledger, above n [3], 45.", "Guidance Note 2013, above, says so."),
    ("Ledger (n [2]) 45.", "The sample was small (n = 2)."),
    ("See n. [3] above.", "Ledger 1997: 61, n. 8."),
    ("See note [6].", "Delivered to London N3 by cart (see Note 2)."),
    ("Siehe oben Fn. [3].", "Kassenbuch 1997, S. 61 Fn. 3."),
    ("Vgl. Anm. [65] unten.", "Urteil mit Anm. 5 der Redaktion."),
    ("Voir note [3] ci-dessus.", "Registre 1997, p. 61, note 3."),
    ("Voir plus haut, note [2].", "La note 2 est la plus haute."),
    ("See n [3] and n [5].", "Ley n. 2 arriba citada."),
    ("See n. [4], supra.", "410 U.S. 113, 120 n.4, supra."),
    ("Ledger, op. cit., n. [3].", "Ante, at n. 3."),
    ("Oben Fußn. [3] bis [5].", "Kassenbuch, S. 45 Fn. 3 unten."),
    ("Siehe oben Fn. [3] u. [5].", "Kassenbuch, S. 45 unten, Fn. 3."),
    ("See note [4] of this article.", "See note 4 of this Court's opinion."),
    ("See supra note [3], [5], [7] and accompanying text.", "See note 4 therein."),
    ("Why supra notes [3] and [5]?", "See footnote 4, Harbour Board."),
    ("Supra note [3]—5 judges dissented.", "Id. at text accompanying note 4."),
    ("See text to n [8].", "The controls (n 2) rested."),
    ("See above, note [3] for the rent.", "The table below notes 3 exceptions."),
    ("As in note\u200e [3] above.", "We note 3 below average."),
    ("Source, supra, n. [4].", "Harbour Board, supra, n.4."),
    ("Ledger 1997, note [4] above.", "Ledger 1997: 61, note 4 above all."),
    ("Voir supra note n° [3].", "Registre, p. 45, note 3 ci-dessus cité."),
    ("Véase supra nota al pie [3].", "Véase la página 3 al pie."),
    ("Véase supra nota [3].", "Registro 1997, p. 61, nota 3."),
    ("Véase la nota [4] más arriba.", "Obtuvo una nota 4 en el examen."),
]
SOURCES = [f"Source {number}." for number in range(1, 10)]


def citing_texts(shift: int = 0) -> list[str]:
    """Each form and then its near miss, as they should read once all marks have risen."""
    texts = []
    for form, near_miss in FORMS:
        pieces = form.replace("]", "[").split("[")
        pieces[1::2] = [str(int(number) + shift) for number in pieces[1::2]]
        texts += ["".join(pieces), near_miss]
    return texts


def citations() -> bytes:
    texts = [*SOURCES, *citing_texts()]
    return document(cites(*range(1, len(texts) + 1)), footnotes=notes(*texts))
