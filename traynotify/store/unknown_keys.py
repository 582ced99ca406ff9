"""Carries the keys that this release does not know, at any depth, from a file into its rewrite."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import Struct


class UnknownKeys(Struct):
    own: dict[str, Any] = {}
    inside: list[tuple[Any, "UnknownKeys"]] = []
    """Under a key, or in an item of a list. Items move, so the item itself marks the place."""

    def put_back(self, document: Any) -> None:
        """What has lost its place is forgotten, so that it never joins a later value there."""
        places: dict[object, list[Any]] = defaultdict(list)
        is_object = isinstance(document, dict)
        for each in reversed(document) if self.inside else ():
            key, item = (each, document[each]) if is_object else (_encode(each), each)
            places[key] += [item] if isinstance(item, dict | list | tuple) else []
        inside, self.inside = self.inside, []
        for place, unknown in inside:
            if items := places[place if is_object else _encode(place)]:
                unknown.put_back(items.pop())
                self.inside.append((place, unknown))
        if self.own:
            document.update(self.own)


def unknown_keys(document: Any, value: object) -> UnknownKeys | None:
    """What `document` holds beyond the `value` that was made from it."""
    own: dict[str, Any] = {}
    parts: Iterable[tuple[object, object, object]]
    if isinstance(value, Struct):
        names = dict(zip(value.__struct_encode_fields__, value.__struct_fields__, strict=True))
        own = {key: item for key, item in document.items() if key not in names}
        parts = ((key, document[key], getattr(value, names[key])) for key in document.keys() - own)
    elif isinstance(value, dict):
        parts = zip(document, document.values(), value.values(), strict=False)
    elif isinstance(value, list | tuple):
        parts = zip(value, document, value, strict=False)
    else:
        return None
    inside = [(place, found) for place, *pair in parts if (found := unknown_keys(*pair))]
    return UnknownKeys(own, inside) if own or inside else None


_encode = msgspec.json.encode
