"""Random acoustic settings for the control corpus: reverberation, a channel and ambient noise."""

import numpy as np
from numpy.fft import irfft, rfft, rfftfreq

from mmddp.media.audio import SAMPLE_RATE


class Room:
    """Nothing in a room is a tone, and its loudness is drawn anew for each utterance."""

    def __init__(self, random: np.random.Generator) -> None:
        seconds = np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE
        decay_time = np.exp(random.uniform(np.log(0.08), np.log(1.2)))
        self.echo = random.normal(size=len(seconds)) * 1000 ** (-seconds / decay_time)
        self.echo *= 10 ** random.uniform(-0.9, 0.2) / np.linalg.norm(self.echo)
        self.echo[0] = 1
        # From a telephone line to a good microphone.
        self.band = np.exp(random.uniform(np.log([60, 2200]), np.log([500, 7500])))
        self.colour, self.noise_colour = random.normal(size=(2, 9)) * [[5], [10]]  # decibels
        self.noise_level = random.uniform(-22, -5)
        self.swell_rate = np.exp(random.uniform(np.log(1), np.log(30)))  # from wind to rain
        self.swell_depth = random.uniform(0, 1)

    def record(self, speech: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """The speech as it sounds here. It keeps its length, so that timing tells nothing."""
        size = len(speech)
        padded = 1 << (size + len(self.echo)).bit_length()
        hertz = rfftfreq(padded, 1 / SAMPLE_RATE) + 1
        channel = (1 + (self.band[0] / hertz) ** 4 + (hertz / self.band[1]) ** 8) ** -0.5
        voice = rfft(speech, padded) * rfft(self.echo, padded) * _gains(self.colour, hertz)
        noise = rfft(random.normal(size=padded)) * _gains(self.noise_colour, hertz)
        voice, noise = irfft(np.stack([voice, noise / np.sqrt(hertz + 200)]) * channel)[:, :size]
        knots = random.normal(size=2 + int(self.swell_rate * size / SAMPLE_RATE))
        swell = np.interp(np.linspace(0, len(knots) - 1, size), range(len(knots)), knots)
        noise *= np.exp(self.swell_depth * swell)
        level = 10 ** ((self.noise_level + random.uniform(-2, 2)) / 20)
        sound = _unit(_unit(voice) + level * _unit(noise))
        return np.clip(sound * 10 ** random.uniform(-1.6, -1.1), -1, 1)


def _gains(decibels: np.ndarray, hertz: np.ndarray) -> np.ndarray:
    knots = np.linspace(np.log(100), np.log(8000), len(decibels))
    return 10 ** (np.interp(np.log(hertz), knots, decibels) / 20)


def _unit(wave: np.ndarray) -> np.ndarray:
    return wave / (wave.std() + 1e-9)
