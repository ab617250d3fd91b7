"""The music folder, by its tags and playlists. It is read in the background, and again now and then."""

import asyncio
import logging
import os
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from tinytag import TinyTag, TinyTagException

from roomtone.media import Item, Kind
from token_server.media.names import Names
from token_server.media.source import Found, Source

SUFFIXES = {".mp3", ".flac", ".ogg", ".oga", ".opus", ".m4a", ".m4b", ".wav", ".aiff", ".aif", ".wma"}
PLAYLISTS = {".m3u", ".m3u8", ".pls"}
READ_AGAIN_S = 600
# Of names that fit equally well, the first kind is meant.
KINDS: tuple[Kind, ...] = ("playlist", "artist", "genre", "album", "song")
_FILES_AT_A_TIME = 50

log = logging.getLogger(__name__)


class Index:
    def __init__(
        self, songs: list[tuple[Source, dict[Kind, list[str]]]], playlists: dict[str, list[Source]]
    ) -> None:
        self.songs = [song for song, _ in songs]
        self._under: dict[Kind, dict[str, list[Source]]] = {kind: defaultdict(list) for kind in KINDS}
        self._under["playlist"] = playlists
        for song, names in songs:
            for kind, some in names.items():
                for name in some:
                    self._under[kind][name].append(song)
        self._names = {kind: Names(self._under[kind]) for kind in KINDS}

    def find(self, heard: str, kind: Kind | None) -> tuple[float, Found] | None:
        kinds = [kind] if kind in KINDS else KINDS
        found = [self._among(self._names[one], heard, one) for one in kinds if one]
        title, _, artist = heard.rpartition(" by ")
        if title and (theirs := self._among(self._names["artist"], artist, "artist")):
            own = Index(
                [
                    (song, {"song": [song.item.title], "album": [song.item.album]})
                    for song in theirs[1].sources
                ],
                {},
            )
            found += [own._among(own._names[one], title, one) for one in ("song", "album") if one in kinds]
        return max(filter(None, found), key=lambda pair: pair[0], default=None)

    def _among(self, names: Names, heard: str, kind: Kind) -> tuple[float, Found] | None:
        if not (match := names.best(heard)):
            return None
        chosen = match.names if kind in ("genre", "artist") else match.names[:1]
        songs = list(dict.fromkeys(song for name in chosen for song in self._under[kind][name]))
        if kind == "song":
            songs = songs[:1]
        return match.score, Found(kind, chosen[0], songs)


class Library:
    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.index = Index([], {})
        self.is_read = folder is None
        self.problem: str | None = None
        self._known: dict[Path, tuple[float, tuple[object, ...], Source, dict[Kind, list[str]]]] = {}

    async def run(self) -> None:
        while self.folder:
            await self.read()
            await asyncio.sleep(READ_AGAIN_S if self.index.songs else READ_AGAIN_S / 20)

    async def read(self) -> None:
        assert self.folder
        files = await asyncio.to_thread(lambda: sorted(_files_in(self.folder)))
        songs, changed = [path for path in files if path.suffix.lower() in SUFFIXES], False
        for at in range(0, len(songs), _FILES_AT_A_TIME):  # In small steps, so that the server can stop.
            changed |= await asyncio.to_thread(self._read_tags, songs[at : at + _FILES_AT_A_TIME])
        known = {path: self._known[path] for path in songs if path in self._known}
        playlists = await asyncio.to_thread(_playlists, files, {path: one[2] for path, one in known.items()})
        if changed or len(known) != len(self._known) or playlists:
            in_order = [(song, names) for _, _, song, names in sorted(known.values(), key=lambda one: one[1])]
            self.index = await asyncio.to_thread(Index, in_order, playlists)
        self._known, self.is_read = known, True
        self.problem = (
            None
            if known
            else f"There is no music in {self.folder}. Check ROOMTONE_MUSIC_DIR, and that it can be read."
        )

    def _read_tags(self, paths: list[Path]) -> bool:
        changed = False
        for path in paths:
            try:
                modified = path.stat().st_mtime
                if self._known.get(path, (None,))[0] != modified:
                    self._known[path], changed = (modified, *_tagged(path, TinyTag.get(path))), True
                    time.sleep(0)  # Requests come first.
            except (OSError, TinyTagException) as error:
                log.debug("A music file was left out: %s", error)
        return changed


def _files_in(folder: Path | None) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder or ""):
        folders[:] = [name for name in folders if name[0] not in ".@"]
        paths = (Path(parent, name) for name in names if name[0] != ".")
        yield from (path for path in paths if path.suffix.lower() in SUFFIXES | PLAYLISTS)


def _tagged(path: Path, tags: TinyTag) -> tuple[tuple[object, ...], Source, dict[Kind, list[str]]]:
    """Its place in order, the song, and its names. With no tags, they are those of its file and folder."""

    def tidy(text: str | None) -> str:
        return " ".join((text or "").encode(errors="replace").decode().replace("\0", " ").split())[:200]

    title = tidy(tags.title) or tidy(re.sub(r"^\d+[\s._-]+(?=\w)", "", path.stem).replace("_", " "))
    artist, album = tidy(tags.artist or tags.albumartist), tidy(tags.album or path.parent.name)
    artists = dict.fromkeys(map(tidy, (artist, tags.albumartist, tags.composer)))
    names: dict[Kind, list[str]] = {
        "song": [title],
        "artist": list(filter(None, artists)),
        "album": [album],
        "genre": list(filter(None, map(tidy, re.split("[;/,]", tags.genre or "")))),
    }
    item = Item(kind="song", title=title, artist=artist, album=album, seconds=tags.duration)
    return (album, tags.disc or 1, tags.track or 0, str(path)), Source(item, path), names


def _playlists(files: list[Path], songs: dict[Path, Source]) -> dict[str, list[Source]]:
    """An entry counts only if it is a song of the folder. Another computer's path goes by its last parts."""
    found, by_ending = {}, {path.parts[-size:]: song for path, song in songs.items() for size in (1, 2, 3)}
    for playlist in (path for path in files if path.suffix.lower() in PLAYLISTS):
        try:
            lines = playlist.read_text("utf-8-sig", errors="replace").splitlines()
        except OSError:
            continue
        entries = (
            re.sub(r"^File\d+=", "", line.strip()).replace("\\", "/") for line in lines if line[:1] != "#"
        )
        parts = (Path(unquote(entry) if entry.startswith("file:") else entry).parts for entry in entries)
        listed = (
            next(filter(None, (by_ending.get(one[-size:]) for size in (3, 2, 1))), None) for one in parts
        )
        if own := list(filter(None, listed)):
            found[playlist.stem.replace("_", " ")] = own
    return found
