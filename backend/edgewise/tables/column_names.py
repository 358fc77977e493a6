"""What a column's name says of its values. It is a hint only: the values have to fit it."""

import re
from typing import Literal

Hint = Literal["identifier", "subject", "category", "amount", "calendar"]


def _listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SHORTEST_CLIPPING = 4
_NUMBER = _listed("no nr num number")
_SERIAL = _NUMBER | _listed("id ids uuid key code")
_IDENTIFIERS = _listed("""
    id uuid guid pid hhid idno idnum idcode ident identifier seqn phone telephone tel mobile fax ssn
    passport mrn barcode isbn serial
""")
# Those who are measured. Their numbers say only which rows belong together.
_SUBJECTS = _listed("""
    subject subj sub patient participant person pers respondent resp individual indiv family fam household
    hh child mother mom couple pair twin student pupil customer client user employee worker donor volunteer
    case record sample specimen unit animal rat mouse chick cow pig dog bird fish litter nest tree plant
""")
# Where, or by whom, rows are sampled.
_PLACES = _listed("""
    province prov state region county district municipality country nation city town village neighbourhood
    neighborhood zone location site station clinic hospital institution inst centre center ward practice
    school classroom department dept plot block batch lot lab laboratory farm herd firm company store team
    cluster stratum strata psu zip zipcode postcode fips operator machine rater judge observer interviewer
    teacher doctor physician surgeon
""")
_ATTRIBUTES = _listed("""
    industry sector occupation occ job race ethnicity ethnic religion party language nationality marital
    drug treatment treat trt arm group grp condition type category kind code species variety genotype strain
    breed brand method diet colour color diagnosis cause status
""")
_CATEGORIES = _PLACES | _ATTRIBUTES
_AMOUNTS = _listed("""
    n num number count counts total sum mean avg per pct percent rate ratio share size age years yrs months
    weeks days hours minutes score points rating rank grade stage level dose income wage price cost length
    width height weight duration distance freq frequency kids children visits education educ experience
""")
_CALENDAR = _listed("""
    year yr month day doy week hour time wave quarter period t trend date visit mon mo qtr dow weekday
    instance occasion session trial minute
""")
_DATE = re.compile(
    r"(?!.*(candi|man|vali|up|exu|se)date$).*(date|datum)|datetime|timestamp|dob|dod|born|birthday"
)


def words(name: str) -> list[str]:
    """Split a name into its words.

    >>> words("subjectID_2")
    ['subject', 'id']
    """
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def hint(name: str) -> Hint | None:
    """Judge by the last word, which in English says what a thing is.

    >>> [hint(name) for name in ("patient no", "home_region", "family size", "n_school", "x")]
    ['subject', 'category', 'amount', 'amount', None]
    """
    *before, last = _without_serial(name)
    if _AMOUNTS.intersection([*before, last]):
        return "amount"
    if last in _IDENTIFIERS:
        return "identifier"
    stem = _stem(last)
    if stem in _SUBJECTS:
        return "category" if _ATTRIBUTES.intersection(before) else "subject"  # as in race_mother
    if stem in _CATEGORIES or re.fullmatch(r".{3,}(race|type)|.*code", last):
        return "category"
    return "calendar" if _CALENDAR.intersection([*before, last]) else None


def names_place(name: str) -> bool:
    """Whether a category is one that rows are sampled in, as a clinic is and a treatment is not."""
    return hint(name) == "category" and _stem(_without_serial(name)[-1]) in _PLACES


def names_label(name: str) -> bool:
    """Whether its values would only say whose or where a row is."""
    return hint(name) in ("identifier", "subject") or names_place(name)


def names_time(name: str) -> bool:
    """`T` is a temperature, and `year_1970` a measurement made in that year.

    >>> [names_time(name) for name in ("survey_year", "Week No", "time_spent", "T")]
    [True, True, False, False]
    """
    last = _without_serial(name)[-1]
    return hint(name) == hint(last) == "calendar" and not name[-1].isdigit() and (last != "t" or name == "t")


def names_code(name: str) -> bool:
    """Whether the name leaves no doubt that its numbers are no amounts, however they are spread."""
    return hint(name) == "category" and words(name)[-1].endswith(("code", "zip", "fips"))


def names_date(name: str) -> bool:
    """Whether the name is that of a date, and not of a time of day or a duration.

    >>> [names_date(name) for name in ("sampleDate", "visitdate", "DOB", "candidate", "time")]
    [True, True, True, False, False]
    """
    return any(map(_DATE.fullmatch, words(name)))


def _without_serial(name: str) -> list[str]:
    *before, last = words(name) or [""]
    is_serial = last in _SERIAL and before and before[-1] in _IDENTIFIERS | _SUBJECTS | _CATEGORIES
    counts_time = last in _NUMBER and before and before[-1] in _CALENDAR
    return before if is_serial or counts_time else [*before, last]


def _stem(word: str) -> str:
    """What a word such as `idschool` or `villnum` numbers, spelt out."""
    stem = re.sub(r"^id(?=...)|(?<=...)(id|no|nr|num)$", "", word)
    if stem == word or len(stem) < _SHORTEST_CLIPPING or stem in _SUBJECTS | _CATEGORIES:
        return stem
    return min((each for each in _SUBJECTS | _PLACES if each.startswith(stem)), default=stem)
