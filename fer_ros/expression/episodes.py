"""Cutting a face's stream of emotions into episodes."""

from dataclasses import replace

from fer_ros.results import NEUTRAL, UNKNOWN, Emotion, Event

_START_CONFIDENCE = 0.5
_START_SECONDS, _END_SECONDS = 0.3, 0.4


class Episodes:
    """One face's episodes: runs of an expression other than `neutral`, less brief lapses."""

    def __init__(self) -> None:
        self._open: Event | None = None
        self._began = self._held = self._rival_since = 0.0
        self._rival = UNKNOWN

    def update(self, time: float, emotion: Emotion) -> list[Event]:
        """Take the next emotion, and return what it ends and starts."""
        events = []
        rival = emotion.expression if emotion.confidence >= _START_CONFIDENCE else UNKNOWN
        if rival != self._rival:
            self._rival, self._rival_since = rival, time
        if self._open and emotion.expression == self._open.expression:
            self._held = time
            self._open = replace(
                self._open,
                name=emotion.name,
                duration=time - self._began,
                confidence=max(self._open.confidence, emotion.confidence),
                intensity=max(self._open.intensity, emotion.intensity),
            )
        elif self._open and time - self._held >= _END_SECONDS - 1e-3:
            events += self.end("unknown" if emotion.expression == UNKNOWN else "changed")
        lasted = time - self._rival_since
        if not self._open and rival not in (NEUTRAL, UNKNOWN) and lasted >= _START_SECONDS - 1e-3:
            self._began, self._held = self._rival_since, time
            who, peaks = (emotion.face_id, emotion.name), (emotion.confidence, emotion.intensity)
            self._open = Event(*who, rival, True, "", lasted, *peaks)
            events.append(self._open)
        return events

    def end(self, reason: str) -> list[Event]:
        """End the open episode, if there is one."""
        ended, self._open = self._open, None
        return [replace(ended, started=False, reason=reason)] if ended else []
