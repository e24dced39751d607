"""What the checks hold against the code, before the libraries' other versions have been asked."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from refdesk.pydoc.review.checker import Checker
from refdesk.pydoc.review.definitions import Definitions
from refdesk.pydoc.review.files import Place
from refdesk.pydoc.review.guards import Guards
from refdesk.pydoc.review.reachability import Reach
from refdesk.pydoc.review.stubs import SERVICE_STUBS


@dataclass(frozen=True)
class Fault:
    # The name of ty's rule.
    rule: str
    comment: str
    # The name that is missing, as the code spells it.
    name: str = ""
    advice: str = ""
    # Real names to offer, if the library's reader has none.
    offers: Sequence[str] = ()
    # The library's module that it concerns, or empty for the code's own.
    module: str = ""
    # The whole name that a library lacks, which its other versions may have.
    dotted: str = ""
    # Why the code may be fine, unless the name is known to have been removed.
    doubt: str = ""
    # Why the code may be fine in any case.
    lasting_doubt: str = ""
    # Set when it is likelier to be fine than not, unless the name is known to have been removed.
    is_faint: bool = False
    # Set when the library declares all its names to type checkers, even those made as it runs.
    is_declared: bool = False
    # Set when ty finds it missing from a module that is written to be checked.
    is_typed: bool = False
    # Set when a module's `__getattr__` may serve it, though no release after some one defines it.
    is_mentioned: bool = False
    is_warning: bool = False


@dataclass(frozen=True)
class Claim:
    place: Place
    fault: Fault


@dataclass
class Evidence:
    """All that ty has shown about the files."""

    claims: list[Claim] = field(default_factory=list)
    # The imports that could not be resolved, each with the reason.
    unresolved: dict[str, str] = field(default_factory=dict)
    undefined: dict[str, None] = field(default_factory=dict)
    # The libraries' modules in which the code found something that it asked for.
    confirmed: set[str] = field(default_factory=set)
    # Where the code uses each name whose source speaks of deprecation.
    suspected: dict[str, list[Place]] = field(default_factory=dict)
    # Set when a fragment awaits, returns or yields outside any function.
    is_function_body: bool = False
    # The first line and the last of each stretch that ty passed over, since it cannot run.
    unreached: list[tuple[Place, int]] = field(default_factory=list)
    # Why ty could not check each file that it did not.
    unchecked: dict[str, str] = field(default_factory=dict)


class Inquiry:
    """The check of one file."""

    def __init__(
        self, reach: Reach, checker: Checker, definitions: Definitions, evidence: Evidence
    ) -> None:
        self.file = reach.file
        self._dormant = reach.dormant
        self.checker = checker
        self.definitions = definitions
        self.evidence = evidence
        self._guards = Guards(self.file)

    def claim(self, node: Node, exception: str, fault: Fault, at: Node | None = None) -> None:
        """Records that `node` would raise `exception`, unless its author plainly knows."""
        guard = self._guards.around(node, fault.name, exception)
        if not guard.is_deliberate:
            doubt = fault.lasting_doubt or guard.doubt or self._doubt_of_assumption(fault.module)
            if node.start_point[0] in self._dormant:
                doubt = doubt or "with the values that the code now has, this line does not run"
            if fault.module.startswith(SERVICE_STUBS):
                fault, doubt = replace(fault, dotted=""), doubt or "only boto3's stubs say so"
            fault = replace(fault, lasting_doubt=doubt)
            self.evidence.claims.append(Claim(self.file.place((at or node).start_point[0]), fault))

    def _doubt_of_assumption(self, module: str) -> str:
        for alias, assumed in self.file.assumed.items():
            if assumed.partition(".")[0] == module.partition(".")[0]:
                return f"the code does not import {alias}, which was taken for {assumed}"
        return ""
