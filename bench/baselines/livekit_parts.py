"""Whisper and Piper as plain LiveKit plug-ins, for the two LiveKit baselines."""

import asyncio
import threading

import numpy as np
from livekit import rtc
from livekit.agents import DEFAULT_API_CONNECT_OPTIONS, NOT_GIVEN, stt, tts, utils
from piper import PiperVoice

from agent.stt.whisper.transcriber import Whisper

_one_reading_at_a_time = threading.Lock()


class BatchWhisper(stt.STT):
    def __init__(self, whisper: Whisper, *, full_window: bool) -> None:
        super().__init__(capabilities=stt.STTCapabilities(streaming=False, interim_results=False))
        self._whisper = whisper
        self._full_window = full_window

    async def _recognize_impl(self, buffer, *, language=NOT_GIVEN, conn_options) -> stt.SpeechEvent:
        text = await asyncio.to_thread(self._read, rtc.combine_audio_frames(buffer))
        return stt.SpeechEvent(
            type=stt.SpeechEventType.FINAL_TRANSCRIPT, alternatives=[stt.SpeechData(language="en", text=text)]
        )

    def _read(self, frame: rtc.AudioFrame) -> str:
        if frame.sample_rate != 16000:
            resampler = rtc.AudioResampler(frame.sample_rate, 16000)
            frame = rtc.combine_audio_frames(resampler.push(frame) + resampler.flush())
        samples = np.frombuffer(frame.data, np.int16).astype(np.float32) / 32768
        with _one_reading_at_a_time:
            return self._whisper.read(samples, "en", full_window=self._full_window).text


class Piper(tts.TTS):
    def __init__(self, voice: PiperVoice) -> None:
        capabilities = tts.TTSCapabilities(streaming=False)
        super().__init__(capabilities=capabilities, sample_rate=voice.config.sample_rate, num_channels=1)
        self.voice = voice

    def synthesize(self, text: str, *, conn_options=DEFAULT_API_CONNECT_OPTIONS) -> tts.ChunkedStream:
        return _Synthesis(self, text, conn_options)


class _Synthesis(tts.ChunkedStream):
    def __init__(self, piper: Piper, text: str, conn_options) -> None:
        super().__init__(tts=piper, input_text=text, conn_options=conn_options)
        self._voice = piper.voice

    async def _run(self, output_emitter: tts.AudioEmitter) -> None:
        rate = self._voice.config.sample_rate
        output_emitter.initialize(
            request_id=utils.shortuuid(), sample_rate=rate, num_channels=1, mime_type="audio/pcm"
        )
        sentences = iter(self._voice.synthesize(self.input_text))
        while sentence := await asyncio.to_thread(next, sentences, None):
            output_emitter.push(sentence.audio_int16_bytes)
        output_emitter.flush()
