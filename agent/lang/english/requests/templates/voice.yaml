expansion_rules:
  speak: "[you (need to|have to|should)] (speak|talk|speaking|talking|say it|read it|be|go|get|being|make (it|that|yourself|your voice|the (volume|sound))|keep (it|your voice)|i (need|want) (it|you)|(can|could) (i|we) have it)"
  volume: "([the|your] (volume|sound)|your voice|the speaker)"
  it: "(it|that|yourself|<volume>)"
  turn: "(turn|turning|put|bring|crank|pump|bump|knock|dial|nudge|take|whack|kick|push|tone)"
  you_are: "(you are [being|speaking|talking|going]|you (speak|talk|sound)|(that|it|this) (is|was)|<volume> is|you are coming through)"
  too: "[really|still|<a_bit>|far] (too|so|very|really|rather|a bit|a little|kind of|pretty|awfully)"
  pace: "[the|your] [speaking|talking|speech|voice] (speed|pace|rate)"
  say_again: "((say|saying|read|play|tell me|go (over|through)|give me) (that|it|this|all that|that last (bit|part|thing|sentence|1)|the last (bit|part|thing|sentence)) [back] (again|1 more time|once more|once again)|(repeat|repeating) [that|it|this|yourself|all [of] that|what you said [last]|(the|that|your) last (bit|part|thing|sentence|answer|reply|response|message|1) [you said]|(the|your) (answer|reply|response)] [back] [1 more time|once more|again])"
  slowly: "[<a_bit>] (slower|[more] slowly|more slow|less (fast|quickly))"
  quickly: "[<a_bit>] (faster|quicker|more quickly|less slowly)"
  loudly: "[<a_bit>] (louder|more loudly)"
  softly: "[<a_bit>] (softer|quieter|more (softly|quietly|quiet)|less (loud|loudly))"
  hush: "(stop|enough|quiet|hush|shush|shh|shhh|sh|ssh|silence|cancel|okay)"

intents:
  stop:
    data:
      - sentences:
          - "[do] (stop|halt|enough|quiet|hush|shush|shh|shhh|sh|ssh|silence|cancel|abort|dismiss|shut up|shut it|zip it|pipe down) [<hush>] [<hush>] [<hush>] [[for] <duration>]"
          - "stop (it|that|this|there|right there|[that|the] (noise|racket|ringing|beeping))"
          - "(stop|quit|enough|no more|that is enough) (talking|speaking|reading|ringing|beeping|rambling|going on|babbling|yapping|chatter|waffling|explaining) [that|it|this|to me] [for <duration>]"
          - "(be|keep|stay) (quiet|silent) [[for] <duration>]"
          - "that (is [quite] enough|is plenty|will do) [of that]"
          - "enough of (that|this)"
          - "i have (heard|had) enough"
          - "(cut it out|knock it off|give it a rest|put a sock in it|quit it|pack it in|make it stop|button it|cut that out|be still|hold your tongue|quit|leave it|drop it|hold it)"
          - "(never mind|forget [about] it|it does not matter|does not matter|i get it|that is it stop|forget i (asked|said anything)) [that]"
          - "i do not (want|need) to hear (any more|anymore|the rest|it|this|that|more)"
          - "no need to (go on|continue|carry on)"
          - "(silence|mute|dismiss|quiet|hush) [the|that|my] (alarm|timer|ringing)"
      - sentences:
          - "(cancel|scratch|scrap|forget|delete) (that|it|that 1|this)"
          - "(forget|do not remember) (what i (said|told you)|(that|the) last (thing|1|bit) [i (said|told you)])"
        slots: {action: undo}
      - sentences:
          - "(undo|revert|reverse) [that|it|this|that 1|[the|my|that] last (change|thing|1|step|action)|what (i|you) did]"
          - "(put|bring|get|change) (it|that|them|those) back [again]"
          - "take that back"
        slots: {action: undo_latest}

  repeat:
    data:
      - sentences:
          - "<say_again> [to me]"
          - "(say|come|tell me|once) again"
          - "(again|1 more time|once more|pardon|pardon me|[i] beg your pardon|say what|you what|huh|eh)"
          - "what (did you say|was that|were you saying|was it you said|was (that|the) last (bit|part|thing|sentence) [you said]|was the answer|is that you said|you said)"
          - "you said what"
          - "[i] (did not|could not) [quite] (catch|hear|get|make out) (that|it|you|a word of that|any of that|the end of that|what you said|all [of] that|(that|the) last (bit|part))"
          - "[i] missed (that|it|what you said|(that|the) last (bit|part))"
          - "run (that|it) (by|past) me (again|1 more time|once more)"
          - "((can|could|may) i|let me|i (want|need|would like) to) (hear|have|get) (that|it) (again|1 more time|once more)"
          - "<tell_me> what you said"
          - "what did you (tell me|answer)"
          - "(say|repeat|read) (that|it) back [to me]"
          - "(can|could) (i|we) (get|have) a repeat [of that]"
          - "i was not listening"
      - sentences: ["(what|sorry|excuse me|what is that)"]
        metadata: {asked: true}

  louder:
    data:
      - sentences:
          - "[<speak>] <loudly> [than that]"
          - "[you (need to|have to|should|will have to)] (speak|talk|speaking) up [<a_bit>] [more|louder]"
          - "<turn> (<it> [back] [<a_bit>] (up|higher)|up <volume>) [[by] <a_bit>] [more|louder]"
          - "(turn up|[the] (volume|sound) (up|higher|louder)|up <volume>|[<a_bit>] (more|higher) volume) [<a_bit>]"
          - "(raise|raising|increase|increasing|boost|lift) <volume> [[by] <a_bit>]"
          - "[<you_are>] <too> (quiet|soft|faint|quietly|softly) [to hear]"
          - "<volume> is <too> low"
          - "[<we>] (can not [really|quite]|can (barely|hardly|scarcely)|am (struggling|straining) to) hear (you|a (thing|word) [you are saying]|what you are saying) [very well|properly|well|clearly|over {text}|from (here|over here|in here|{text})]"
          - "[i] (can not|can barely|can hardly) hear [it|that]"
          - "(you are|it is) [<a_bit>|very|really] hard to hear [you]"
          - "i am having (trouble|a hard time) hearing you"
          - "[<you_are>] not loud enough"
          - "use a louder voice"
          - "(up <a_bit>|(raise|boost) it <a_bit>|(give me|i need|i want) [<a_bit>] more volume|<a_bit> more volume)"
          - "(can|could) (i|we) have [<a_bit>] more volume"
          - "<volume> (needs to be|should be|could be) [<a_bit>] (louder|higher)"
          - "(turn|crank) it up to 11"
      - sentences:
          - "[(set|turn|put) <it> [up] (to|on|at)] (full|max|maximum) volume"
          - "[set|turn|put] <volume> [up] (to|on|at) [the] (full|max|maximum)"
          - "<turn> <it> (all the way up|up all the way|right up)"
          - "[<speak>] as loud as (you can|possible|it goes)"
        slots: {all: true}
      - sentences: ["(<say_again>|say that|again) [but|only] <loudly> [this time]"]
        slots: {again: true}

  softer:
    data:
      - sentences:
          - "[<speak>] <softly> [than that]"
          - "(speak|talk|speaking|talking) [<a_bit>] (softly|quietly|lower)"
          - "<turn> (<it> [back] [<a_bit>] (down|lower)|down <volume>) [[by] <a_bit>] [more]"
          - "(turn down|[the] (volume|sound) (down|lower)|[<a_bit>] (less|lower) volume) [<a_bit>]"
          - "(lower|lowering|decrease|decreasing|reduce|reducing|drop|soften|ease off [on]) <volume> [[by] <a_bit>]"
          - "(keep|keeping) (it|<volume>|the noise) (down|low) [<a_bit>]"
          - "(quiet|quieten) (down|it down) [<a_bit>]"
          - "[<you_are>] <too> (loud|loudly)"
          - "<volume> is <too> high"
          - "[<speak>] not [quite] (so|as|that) (loud|loudly)"
          - "(stop (shouting|yelling)|you are (shouting|yelling)|([there is] no need to|you do not (have|need) to|do not|need to) (shout|yell|(be|talk|speak) so (loud|loudly)))"
          - "[use] [your|a|an] (indoor|inside|softer|quieter) voice"
          - "(down <a_bit>|(lower|soften) it [<a_bit>]|whisper|(dial|knock|turn) <it> back [<a_bit>]|take it down <a_bit>)"
          - "<volume> (needs to be|should be|could be) [<a_bit>] (quieter|softer|lower)"
          - "(you are|that is) (deafening [me]|blasting|hurting my ears|loud)"
      - sentences:
          - "[(set|turn|put) <it> [down] (to|on|at)] [the] (minimum|lowest) volume"
          - "[set|turn|put] <volume> [down] (to|on|at) [the] (minimum|lowest)"
          - "<turn> <it> (all the way down|down all the way)"
        slots: {all: true}
      - sentences: ["(<say_again>|say that|again) [but|only] <softly>"]
        slots: {again: true}

  slower:
    data:
      - sentences:
          - "[<speak>] <slowly> [than that]"
          - "[you (need to|have to|should)] (slow|slowing) [it|that|things|yourself|your (speech|voice|talking|speaking)] [right] down [<a_bit>] [when you (talk|speak)]"
          - "(slow|slowing) down (your (speech|voice|talking|speaking)|<pace>) [<a_bit>]"
          - "(lower|decrease|reduce|slow|drop|turn down|ease) <pace> [down] [<a_bit>]"
          - "[<you_are>] <too> (fast|quick|quickly) [for me to (follow|understand|keep up)]"
          - "[<speak>] not [quite] (so|as|that) (fast|quick|quickly)"
          - "(do not|stop|not) (talk|speak|go|talking|speaking) (so|that|as|too) (fast|quickly)"
          - "(i can not keep up [with you]|take it [<a_bit>] (slower|more slowly)|(speak|talk) slow)"
          - "[speak|talk|go] at a [<a_bit>] slower (pace|speed|rate)"
          - "(ease (up|off) [on <pace>] [<a_bit>]|you are rushing|do not rush|stop rushing|take your time)"
      - sentences: ["(<say_again>|say that|again) [but|only] <slowly>"]
        slots: {again: true}

  faster:
    data:
      - sentences:
          - "[<speak>] <quickly> [than that]"
          - "(speed|speeding) [it|that|things|yourself|your (speech|voice|talking|speaking)] up [<a_bit>] [when you (talk|speak)]"
          - "(speed|speeding) up (your (speech|voice|talking|speaking)|<pace>) [<a_bit>]"
          - "(raise|increase|pick up|picking up|turn up|up|step up|quicken) <pace> [<a_bit>]"
          - "[<you_are>] <too> (slow|slowly)"
          - "[<speak>] not [quite] (so|as|that) (slow|slowly)"
          - "(do not|stop|you do not (have|need) to|no need to|need to) (talk|speak|go|talking|speaking) (so|that|as|too) (slow|slowly)"
          - "(hurry [it] up [<a_bit>]|(speak|talk) (fast|quickly))"
          - "[speak|talk|go] at a [<a_bit>] (faster|quicker) (pace|speed|rate)"
          - "(get a move on|hurry it along|move it along|step on it|[<a_bit>] more speed)"
      - sentences: ["(<say_again>|say that|again) [but|only] <quickly>"]
        slots: {again: true}

  normal_speed:
    data:
      - sentences:
          - "[(speak|talk|go) [back] (at|to)|back to] [a|your|the] (normal|usual|regular|default) (speed|pace)"
          - "(reset <pace>|(speak|talk) normally)"

  normal_volume:
    data:
      - sentences:
          - "[(speak|talk|go) [back] (at|to)|back to] [a|your|the] (normal|usual|regular|default) volume"
          - "(reset <volume>|[set|put|turn] <volume> [back] to normal)"
          - "unmute [yourself]"
