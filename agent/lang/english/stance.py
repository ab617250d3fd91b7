"""Whether a sentence asks for something to be done, or only speaks of it. All take lower-case words."""

import re

# It asks for advice, or tells of something.
ADVICE = re.compile(
    r"(why|who|should|how (do|does|can|to|much)|what (is|are) (an?|the best)"
    r"|(i|we|he|she|they|my \w+) (have |had |already |always |never )*"
    r"(\w+(?<!ne)(?<!lik)ed|put|left|bought|shut)(?! .*\b(please|you)))\b"
)
DENIAL = re.compile(
    r"\b(?:(?:do|must|should|will|please|rather|to) not(?! (?:forget|mind))|never|^not|no need to)\b"
)
# "Stop turning on the lights" asks for neither on nor off.
COMPLAINT = re.compile(
    r"\b(?:stop|quit|avoid|(?:you|it) keeps?) (?:(?:turn|switch|putt|sett|chang|adjust|dimm|brighten"
    r"|rais|lower|increas|decreas|reduc|lock|unlock)ing|making (?:it|the|them|your\w*))\b"
)
# It is about the world in general, or is for fun.
GENERAL = re.compile(
    r"(why|who (invented|discovered|made|wrote|was)|how (do|does)(?! (i|we)\b)|what (is|are) an?|what makes"
    r"|what does (?!.*\bsay\b)|how (\w+ )?should|explain|define|tell me (a joke|a story|why))\b"
)
OPPOSITE = re.compile(r"(stop|cancel|undo)\b")
LONG_JOB = re.compile(
    r"\b(research|investigat\w+|look(ing)? into|dig into|find out|background|jobs?|tasks?|take your time"
    r"|get back to me|let me know|report back|work(ing)? on|any progress)\b"
)
