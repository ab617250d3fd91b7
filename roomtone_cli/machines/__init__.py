"""Workers on other machines: `roomtone invite` on the box, and the joining side."""
