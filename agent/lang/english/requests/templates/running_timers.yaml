expansion_rules:
  kind: "(timer|alarm|reminder)"
  kinds: "(timers|alarms|reminders)"
  any_kind: "(timer|alarm|reminder)[s]"
  i_set: "[that] <we> (set|have set|made|started|have|had) [earlier|up]"
  one: "[{name}] <any_kind> [<i_set>] [(for|on|at|called|named|set for) {label}|(to|about) {task}]"
  short_one: "[{name}] <kind> [(for|at|called|about) {label}]"
  is_left: "[is|are|is there|are there|do <we> [still] have|have <we> [still] got|<we> have [got]|there is|is still|have <we>] (left|remaining|remains|remain|to go)"
  how_long: "(how (long|much longer|much more time|much [time]|many [more] (minutes|seconds|hours)))"
  ends: "(goes off|go off|rings|ring|ends|end|finishes|finish|runs out|run out|expires|[is|be] (done|up|finished|over|ready|due)|going off)"
  going: "(set|running|going|on|active|pending|scheduled|coming up|left|set up|on the go|counting down|lined up|ticking)"
  change: "(change|changing|move|moving|set|reset|make|switch|update|adjust|reschedule|shift|edit|push|put|bring|restart|alter|bump|extend|shorten|cut|reduce|increase)"
  new_time: "(<duration>|<clock> [<day>]|<day> [at] <clock>)"
  more_time: "[another|on] <duration> [more|extra|longer]"

intents:
  check_timers:
    data:
      - sentences:
          - "[<tell_me>] <how_long> [<is_left>|is|is there|do <we> have|have <we> got|is it] (on|in|for|of|with) <one>"
          - "[<tell_me>] <how_long> [<is_left>|is it|is there|do <we> have] (until|till|before|to) <one> [<ends>]"
          - "[<tell_me>] <how_long> (does|has|is|will|did i set) <one> [(have|got|have got|still have) [left|to go|remaining]|been (running|going|on)|[set] for|take|left]"
          - "[<tell_me>] <how_long> <one> has [got] [left|to go]"
          - "[<tell_me>|what is|<give_me>] [the] (time (left|remaining)|remaining time|time|status|update) (on|for|of) <one>"
          - "[<tell_me>] what is [left|remaining] on <one>"
          - "[<tell_me>] (when|what time) (is|does|will|are|do|did i set|have i set) <one> [set|due|going|supposed] [for|to|at] [<ends>] [[for] <day>]"
          - "<tell_me> (when|what time) <one> (<ends>|is [set [for]])"
          - "[<tell_me>] (how|where|what) (is|are) <one> (doing|going|looking|coming along|getting on|at|up to|on|set (for|to|at))"
          - "(how|where|how far along|how close) (is|are) <my> [{name}] (timer|timers)"
          - "(how|where) are we [doing|looking|at|getting on] (on|with) <one>"
          - "what does <one> say"
          - "(is|are|has|have) <one> [still|nearly|almost] (<going>|done|finished|up|over|gone off) [yet] [for <day>]"
          - "(check [on]|checking|look at|status of) <one>"
          - "[{name}] <any_kind> (status|check|update|time left|time remaining)"
          - "<short_one> <how_long> [<is_left>]"
          - "(<give_me>|list|show|name|display|review|list (out|off)) [all [of]] [the] [my|our] [current|active|running|upcoming] <kinds> [<i_set>] [[that are] <going>] [[for] <day>]"
          - "(tell me about|what (are|about)) [all [of]] (<my> [current|active|running|upcoming]|current|active) <kinds> [<i_set>] [[that are] <going>] [[for] <day>]"
          - "(<give_me>|what is) (a list of|the list of) [all] [<my>] <kinds>"
          - "(show [me]|what is|what was) <my> [{name}] <kind> [for <day>]"
          - "[<tell_me>] (what|which|how many) <any_kind> [do <we> [currently|still] have|have <we> [got]|<we> have [got]|are there|are|is|did <we>|do you have|have you got] [currently|still] [<going>] [[for] <day>]"
          - "(do <we> [still|currently] have|have <we> [still] [got]|are there|is there|did <we> (set|start)|have <we> (set|started)|do you have|did you (set|start)|have you (set|got)|<tell_me> (if|whether) (<we> have|there (are|is)|<we> set)) <one> [still|currently] [<going>] [[for] <day>] [yet]"
          - "[got|are] any [other] <kinds> [still] [<going>] [[for] <day>]"
          - "[my|active|current|running] <kinds>"
      - sentences:
          - "what (am i|are you|did i ask you|have i asked you) [supposed to|going to|meant to|to] (be reminded|remind me|reminding me|being reminded) (of|about) [<day>]"
        slots: {kind: reminder}
      - sentences: ["(what time|when) (are you|will you [be]) (waking|wake|getting|going to wake) me [up] [<day>]"]
        slots: {kind: alarm}
      - sentences:
          - "[<tell_me>] <how_long> <is_left> [(on|for) {label}]"
          - "[<tell_me>] <how_long> [do <we> have|have <we> got] (on|for) {label}"
          - "[<tell_me>] <how_long> [<is_left>] (until|till|before) {label} (is|are) (done|ready|finished|up|cooked)"
          - "[<tell_me>] <how_long> (does|do|has|have) {label} (have|got|have got|still need) [left|to go]"
          - "(how much (longer|more time) [do <we> have]|[what is the] (time (left|remaining)|remaining time) [(on|for) {label}])"
          - "(is|are) {label} [nearly|almost] (done|ready|finished) [yet]"
          - "how (is|are) {label} (doing|coming along|getting on)"
          - "when (is|are|will) {label} [be|going to be] (done|ready|finished)"
          - "is [the] time up [yet]"
        slots: {kind: timer}
        metadata: {needs: timer}

  cancel_timer:
    data:
      - sentences:
          - "(<remove>|stop|stopping|end|abort|disable|dismiss|deactivate|unset|terminate|quit|skip|forget [about]|never mind [about]|(turn|switch|shut|call|turning) off|clear out) <one>"
          - "(turn|switch|shut|take|call) <one> off"
          - "<short_one> [you can] (<remove>|stop) (it|that)"
          - "<we> (do not|no longer|will not) (need|want|be needing) <my> [{name}] <any_kind> [(for|at) {label}|(to|about) {task}]"
          - "(<we> do not need that|[there is] no need for <my>|need for <my>|<we> (am|are) (done|finished) with <my>) [{name}] <any_kind> [(for|at) {label}|(to|about) {task}]"
          - "[{name}] <any_kind> (off|cancel|stop|can go|is not needed)"
          - "<remove> [all [of]] [<my>] <kinds> and <kinds> [and <kinds>]"
      - sentences: ["(do not|no need to|you do not (need|have) to) wake me [up] [<day>]"]
        slots: {kind: alarm}
        metadata: {needs: timer}
      - sentences: ["no more <kinds>"]
        slots: {all: true}
      - sentences:
          - "(stop reminding me|[there is] no need to remind me|you do not (need|have) to remind me|do not (bother reminding|remind) me) (to|about) {task}"
        slots: {kind: reminder}
        metadata: {needs: timer}
      - sentences: ["(cancel|stop timing) {label} [1]"]
        metadata: {needs: timer}

  change_timer:
    data:
      - sentences:
          - "<change> <one> [back|forward|up|down] [from (<clock>|<duration>)] (to|until|till) <new_time>"
          - "(change|move|reset|reschedule|restart|make|update) <my> [{name}] <kind> [(for|about) {label}|to {task}] [for|at|go off (at|in)|to go off (at|in)|with] <new_time> [long]"
          - "<change> <short_one> (to|for|at) <new_time> (instead of|rather than|not) (<clock>|<duration>)"
          - "(make|change) <my> [{name}] <kind> <new_time> (instead of|rather than|not) (<clock>|<duration>)"
          - "set <my> [{name}] <kind> (for|at) <new_time> instead"
          - "<my> [{name}] <kind> should be [at|for] <new_time>"
          - "(restart|reset) <short_one>"
          - "start <short_one> (over|again|from the (beginning|start|top))"
      - sentences:
          - "(add|adding|tack|give me|<we> need) <more_time> [on] (to|on|for) <one>"
          - "(put|add) <duration> on top of <one>"
          - "(put|stick|throw|pop|chuck|bung) (another <duration>|<duration> (more|extra)) (to|on) <one>"
          - "(another <duration>|<duration> (more|extra)) (on|for|to) <one>"
          - "(extend|extending|increase|lengthen|prolong|delay|postpone|bump [up]|push back|put back|move back|top up) <one> [by|for|with] <more_time>"
          - "(push|move|put|set|bump|shift) <one> (back|up|later|out) [by] <more_time>"
          - "give <one> <more_time>"
          - "(make|move|set|push) <one> <duration> (longer|later)"
          - "<short_one> (plus|add|needs) <more_time>"
        metadata: {sign: 1}
      - sentences:
          - "(take|knock|shave|cut|remove|subtract|trim|drop|deduct|chop) [off|away] <duration> (off [of]|from|away from) <one>"
          - "(shorten|reduce|decrease|cut|lower|trim|bring forward) <one> [down|short] by <duration>"
          - "(bring|move|pull) <one> (forward|earlier) [by] <duration>"
          - "(make|move|set) <one> <duration> (shorter|earlier|sooner|less)"
          - "<duration> (less on|off) <one>"
        metadata: {sign: -1}
      - sentences:
          - "(add [on]|extend it [by]) <more_time> [(to|on|for) (it|that|{label})]"
          - "(give (it|me)|<we> need|it needs|put) (another <duration>|<duration> (more|longer)) [(on|for) (it|{label})]"
          - "(another <duration>|<duration> more) (on|for) {label}"
          - "(give {label}|{label} (need|needs|could do with|could use)) (another <duration>|<duration> (more|longer))"
          - "extend {label} by <more_time>"
        slots: {kind: timer}
        metadata: {sign: 1, needs: timer}
      - sentences: ["(take|knock|shave|cut) (<duration> off [it|that|{label}]|off <duration>)"]
        slots: {kind: timer}
        metadata: {sign: -1, needs: timer}
      - sentences: ["(make (it|that|{label})|(change|set|reset) (it|that|{label}) to) <duration>"]
        slots: {kind: timer}
        metadata: {needs: timer}
      - sentences: ["(make (it|that)|(change|move) (it|that) to) <clock> [<day>]"]
        metadata: {needs: timer}
      - sentences: ["wake (me|us) [up] <at_clock> (instead of|rather than|not) <clock>"]
        slots: {kind: alarm}
