"""The last line of `ja-pas refine`."""

from dataclasses import dataclass


@dataclass
class Summary:
    files: int = 0
    excluded: int = 0
    sure: int = 0
    files_with_sure: int = 0
    hints: int = 0
    put_aside: int = 0
    changes: int = 0
    files_changed: int = 0

    def of_check(self) -> str:
        if self.sure:
            return self._line(f"{counted(self.sure, 'suggestion')} in {self.files_with_sure} of")
        return self._line("No suggestions in")

    def of_fix(self) -> str:
        return self._line(
            f"{counted(self.changes, 'change')} in {self.files_changed} of" if self.changes else "No changes in"
        )

    def _line(self, opening: str) -> str:
        others = {
            counted(self.hints, "hint"): self.hints,
            f"{self.put_aside:,} ignored, dismissed or in the baseline": self.put_aside,
            f"{counted(self.excluded, 'file')} excluded": self.excluded,
        }
        return "; ".join([f"{opening} {counted(self.files, 'file')}", *filter(others.get, others)]) + "."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
