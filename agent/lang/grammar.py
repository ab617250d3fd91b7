"""The little words of each language, which show where a phrase begins and where it cannot end."""

from dataclasses import dataclass

from agent.lang.english import spoken_tables as tables


@dataclass(frozen=True)
class Grammar:
    # A speaker may draw breath before one of these: conjunctions, prepositions, auxiliary verbs.
    openers: frozenset[str] = frozenset()
    # These lean on the word after them: articles, pronouns, degree words.
    leaners: frozenset[str] = frozenset()
    # Abbreviations whose full stop never ends a sentence, and those whose full stop may.
    leading: frozenset[str] = frozenset()
    trailing: frozenset[str] = frozenset()
    # "3. März" is a date, not the end of a sentence.
    dots_ordinals: bool = False
    # Capitals mark every noun, so they do not tell a name.
    capitalises_nouns: bool = False

    def is_little(self, word: str) -> bool:
        return word in self.openers or word in self.leaners


def _words(*lines: str) -> frozenset[str]:
    return frozenset(" ".join(lines).split())


_GRAMMARS = {
    "en": Grammar(
        openers=_words(
            "and but or so because although though while when whenever where which who whose that if unless",
            "until since as than to in on at by for from with without into onto about above below across",
            "after before during through between among around near over under within against along behind",
            "is are was were has have had will would can could should may might must does did",
            "isn't aren't wasn't doesn't don't didn't won't can't cannot",
        ),
        leaners=_words(
            "a an the of this these those my your his her its our their i you he she it we they there",
            "i'm i'll i'd i've you're you'll it's that's there's here's we're they're let's what how why",
            "am be been do not no very too quite more most less least some any each every such both",
            "just only also really approximately roughly nearly almost up out",
        ),
        leading=_words(*tables.TITLES, *tables.LEADING, *map(str.capitalize, tables.LEADING)) - {"St"},
        trailing=_words(
            *(*tables.TRAILING, *tables.STREETS, *tables.BEFORE_A_NUMBER, *tables.DAYS, *tables.SHORT_MONTHS),
            "in oz lb lbs ft sq fl tsp tbsp min mins hr hrs sec al Co",
        ),
    ),
    "de": Grammar(
        openers=_words("und oder aber weil dass wenn in im am auf mit für von vom zu zum zur bei nach aus",
                       "ist sind war hat haben wird werden wurde kann"),
        leaners=_words("der die das den dem des ein eine einen einem einer ich du er sie es wir",
                       "nicht sehr etwa"),
        leading=_words("Dr Prof Hr Fr Nr St bzw ca vgl ggf evtl inkl sog z.B d.h u.a Mio Mrd"),
        trailing=_words("usw etc Str"),
        dots_ordinals=True,
        capitalises_nouns=True,
    ),
    "fr": Grammar(
        openers=_words("et ou mais car parce que qui quand si dans sur avec pour par à au aux en est sont"),
        leaners=_words("le la les un une des de du ce cette mon votre je tu il elle on nous vous ils ne"),
        leading=_words("Mme Mlle Dr Pr env ex cf"),
        trailing=_words("etc"),
    ),
    "es": Grammar(
        openers=_words("y o pero porque que cuando si en con para por a al desde hasta es son está tiene"),
        leaners=_words("el la los las un una unos unas de del mi tu su se me te lo no muy más"),
        leading=_words("Sr Sra Srta Dr Dra Ud Uds aprox ej núm"),
        trailing=_words("etc UU"),
    ),
    "it": Grammar(
        openers=_words("e o ma perché che quando se in nel nella con per a al alla da su è sono ha"),
        leaners=_words("il lo la i gli le un una di del della mi ti si non molto più"),
        leading=_words("Sig Dott Prof es"),
        trailing=_words("ecc"),
    ),
    "pt": Grammar(
        openers=_words("e ou mas porque que quando se em no na com para por ao é são está tem"),
        leaners=_words("o a os as um uma de do da dos das meu seu sua eu você não muito mais"),
        leading=_words("Sr Sra Dr Dra Prof ex"),
        trailing=_words("etc"),
    ),
    "nl": Grammar(
        openers=_words("en of maar omdat dat als in op met voor naar bij uit is zijn was heeft wordt kan"),
        leaners=_words("de het een van mijn je jouw ik hij ze we niet heel erg"),
        leading=_words("dhr mevr dr bijv ca nr"),
        trailing=_words("enz"),
    ),
}  # fmt: skip
_DOT_ORDINALS = _words("cs da et fi hr hu is lv nb nn no pl sk sl sr tr")


def grammar_of(language: str) -> Grammar:
    return _GRAMMARS.get(language) or Grammar(
        leading=_words("Dr dr Prof prof"), dots_ordinals=language in _DOT_ORDINALS
    )
