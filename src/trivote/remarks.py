"""What reading and checking have to tell the user, short of an error."""

from dataclasses import dataclass, field


@dataclass
class Remarks:
    """Notes say what was understood. Warnings say what may make the result wrong."""

    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def note(self, place: str, text: str) -> None:
        """Record what was understood."""
        self.notes.append(f"{place}: {text.removesuffix('.')}.")

    def warn(self, place: str, text: str) -> None:
        """Record what the user should look into."""
        self.warnings.append(f"{place}: {text.removesuffix('.')}.")
