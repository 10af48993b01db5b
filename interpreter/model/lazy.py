"""Playing a move needs neither the rules' text nor their examples, so the cache leaves those packed until used."""

import pickle
from typing import TYPE_CHECKING, Any, ClassVar


class PackedWhenPickled:
    _PACKED: ClassVar[tuple[str, ...]]

    def __getstate__(self) -> dict[str, Any]:
        packed = {name: pickle.dumps(getattr(self, name), pickle.HIGHEST_PROTOCOL) for name in self._PACKED}
        return {**{name: part for name, part in vars(self).items() if name not in packed}, "_packed": packed}

    # Hidden from type checkers, which would otherwise accept any attribute at all.
    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name not in self._PACKED:
                raise AttributeError(name)
            return vars(self).setdefault(name, pickle.loads(self._packed[name]))
