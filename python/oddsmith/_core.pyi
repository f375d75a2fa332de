from collections.abc import Callable
from typing import Any, TypeVar, final

from typing_extensions import disjoint_base

_T = TypeVar("_T")

__version__: str
PICKLE_VERSION: int

class TooCostlyError(ValueError): ...
class ImpureError(ValueError): ...

def whole(value: object, what: str, least: int) -> int: ...
def printable(value: object) -> str: ...
def choose_seed(seed: int | None) -> int: ...
def check_version(version: object) -> None: ...
def rebuild(version: int, kind: type[_T], arguments: dict[str, Any]) -> _T: ...

@final
class Job:
    @property
    def block_size(self) -> int: ...
    def run(
        self,
        seed: int,
        n: int,
        blocks: tuple[int, int],
        threads: int,
        progress: Callable[[int], object] | None,
    ) -> list[dict[int, int]]: ...

@disjoint_base
class Machine:
    name: str
    cost: int
    def play(self) -> Any: ...
