# Only the ways of asking that lack the word "timer", "alarm" or "remind". ../new_timers.py reads the rest.
intents:
  set_timer:
    data:
      - sentences:
          - "[put|set|start|give me|stick|pop] <duration> on (the|a|my) (clock|timer) [for {label}]"
          - "(count [down|off]|counting down|time [out]|start (timing|counting down)|keep (track of|time for)|(start|set) (the|a) clock) [me|us|it|this|that] [for|from] <duration> [for {label}]"
          # Recognisers drop the last syllable of "timer", and hear "set a" as "said a" or "set it".
          - "[set|said|sit] (a|the|it|at) (time|timer) for <duration> [for {label}]"
          - "(set|said|sit) it for <duration>"
          - "time {label} [for] <duration>"
          - "((set|start) [for] <duration>|(put|stick|pop) <duration> on) [for {label}]"
          - "(tell me|let me know|beep|ring|buzz|shout) (in|after|when|once|when it (is|has) been) [the] <duration> [(is|are) (up|over)|(has|have) (passed|gone [by])]"
          - "(give me <duration> (for|on)|<duration> for the) {label}"
  set_alarm:
    data:
      - sentences: ["(let me|i am going to|i want to) (sleep|nap) (for <duration>|(until|till) <clock> [<day>])"]
        slots: {waking: true}
      - sentences: ["[hit] snooze [it|that|[the|my] (alarm|timer)] [[for] [another] <duration> [more]]"]
        slots: {action: snooze}
