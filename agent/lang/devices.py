"""Finds a house's devices and areas by their names, in a time that does not grow with the house."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Generic, TypeVar

from agent.lang.likeness import name_terms
from roomtone.home import Catalogue, Entity, Place

Named = TypeVar("Named", bound=Entity | Place)


class Names(Generic[Named]):
    def __init__(self, things: Iterable[Named]) -> None:
        self._by_terms: defaultdict[tuple[str, ...], list[tuple[Named, str]]] = defaultdict(list)
        self._holding: defaultdict[str, set[Named]] = defaultdict(set)
        for one in things:
            for name in (one.name, *one.aliases):
                self._by_terms[terms := name_terms(name)].append((one, name))
                for term in terms:
                    self._holding[term].add(one)
        self._longest = max(map(len, self._by_terms), default=0)

    def within(self, terms: tuple[str, ...]) -> list[tuple[range, Named, str]]:
        """Each whole name that stands among these words, with its place. The longest come first."""
        return [
            (range(start, start + size), thing, name)
            for size in range(min(self._longest, len(terms)), 0, -1)
            for start in range(len(terms) - size + 1)
            for thing, name in self._by_terms.get(terms[start : start + size], ())
        ]

    def holding(self, terms: Collection[str]) -> set[Named]:
        smallest, *others = sorted((self._holding.get(term, set()) for term in terms), key=len)
        return smallest.intersection(*others)

    def knows(self, term: str) -> bool:
        return term in self._holding


class Devices:
    def __init__(self, catalogue: Catalogue) -> None:
        entities = [entity for entity in catalogue.entities if entity.domain != "calendar"]
        self.by_id = {entity.id: entity for entity in entities}
        self.entities, self.places = Names(entities), Names(catalogue.places)
        self._area_names = {place.areas[0]: place.name for place in catalogue.places if not place.is_floor}
        self._by_kind: defaultdict[tuple[str, str | None], list[Entity]] = defaultdict(list)
        for entity in entities:
            for kind in kinds_of(entity):
                self._by_kind[kind, None].append(entity)
                self._by_kind[kind, entity.area or ""].append(entity)

    def of_kinds(self, kinds: Iterable[str], place: Place | None = None) -> list[Entity]:
        areas: Iterable[str | None] = place.areas if place else (None,)
        found = (one for kind in kinds for area in areas for one in self._by_kind.get((kind, area), ()))
        return list(dict.fromkeys(found))

    def area_called(self, name: str) -> Place | None:
        terms = name_terms(name)
        return next((place for span, place, _ in self.places.within(terms) if len(span) == len(terms)), None)

    def knows(self, name: str) -> bool:
        """Whether an area is called so, or a device has it in its name."""
        named = self.entities.holding(name_terms(name))
        return bool(self.area_called(name)) or any(name in one.name.lower() for one in named)

    def area_name(self, entity: Entity) -> str:
        return self._area_names.get(entity.area or "", "")


def kinds_of(entity: Entity) -> tuple[str, str]:
    return entity.domain, f"{entity.domain}/{entity.device_class or ''}"
