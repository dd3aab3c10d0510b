"""A plan that is made from others, and follows them when they are made anew."""

from collections.abc import Callable, Iterable

from . import _core
from ._errors import InputError
from ._matrices import Matrix
from ._mirrors import refuse_stale_transposes
from ._plan import Plan


class Derived:
    def __init__(self, make: Callable[..., _core.Chain], *sources: "Plan | Derived") -> None:
        self._make = make
        self._sources = sources
        roots = (each.roots if isinstance(each, Derived) else [each] for each in sources)
        self.roots: list[Plan] = list(dict.fromkeys(root for some in roots for root in some))
        # The roots' cores, and what was made of them. One assignment replaces both.
        self._made = self._make_anew()

    def _make_anew(self) -> tuple[list[_core.Chain], _core.Chain]:
        seen = [root.core for root in self.roots]
        return seen, self._make(*(each.core for each in self._sources))

    def _is_stale(self) -> bool:
        return self._made[0] != [root.core for root in self.roots]

    @property
    def core(self) -> _core.Chain:
        # A loop may have made a line of chains that is too long for recursion.
        waiting = [self] if self._is_stale() else []
        while waiting:
            last = waiting[-1]
            sources = (each for each in last._sources if isinstance(each, Derived))
            if stale := next((each for each in sources if each._is_stale()), None):
                waiting.append(stale)
            else:
                waiting.pop()._made = last._make_anew()
        return self._made[1]

    def update(self, matrices: Iterable[Matrix] | None) -> None:
        if matrices is not None:
            raise InputError("this chain is made from others; give new matrices to those")
        refuse_stale_transposes(each for root in self.roots for each in root.operands())
        for root in self.roots:
            root.update(None)
