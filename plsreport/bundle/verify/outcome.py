"""What a verification found."""

from dataclasses import dataclass, field
from typing import Any

MOST_SHOWN = 12


@dataclass(frozen=True)
class Finding:
    place: str  # a file, with its line or its sheet and cell
    problem: str


@dataclass
class Layer:
    name: str
    checked: int = 0
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not self.findings


@dataclass(frozen=True)
class Verification:
    """True if every layer passed. Printing it gives the same text as `plsreport verify`."""

    layers: list[Layer]
    text: str

    @property
    def passed(self) -> bool:
        return all(layer.passed for layer in self.layers)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        layers = [
            {
                "name": layer.name,
                "passed": layer.passed,
                "checked": layer.checked,
                "findings": [vars(finding) for finding in layer.findings],
                "notes": layer.notes,
            }
            for layer in self.layers
        ]
        return {"passed": self.passed, "layers": layers}
