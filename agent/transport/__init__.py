"""The only code that sees the LiveKit room: microphones, playout, captions, camera and controls."""
