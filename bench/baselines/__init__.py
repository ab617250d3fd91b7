"""The systems that roomtone is compared with."""
