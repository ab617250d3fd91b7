# Changes, and the requests that lack the word "timer". ../running_timers.py reads the rest.
expansion_rules:
  kind: "(timer|alarm|reminder)"
  any_kind: "(timer|alarm|reminder)[s]"
  i_set: "[that] <we> (set|have set|made|started|have|had) [earlier|up]"
  one: "[{name}] <any_kind> [<i_set>] [(for|on|at|called|named|set for) {label}|(to|about) {task}]"
  short_one: "[{name}] <kind> [(for|at|called|about) {label}]"
  is_left: "[is|are|is there|are there|do <we> [still] have|have <we> [still] got|<we> have [got]|there is|is still|have <we>] (left|remaining|remains|remain|to go)"
  how_long: "(how (long|much longer|much more time|much [time]|many [more] (minutes|seconds|hours)))"
  change: "(change|changing|move|moving|set|reset|make|switch|update|adjust|reschedule|shift|edit|push|put|bring|restart|alter|bump|extend|shorten|cut|reduce|increase)"
  new_time: "(<duration>|<clock> [[only] [for] <day> [only]]|<day> [at] <clock>)"
  ring: "(ring|repeat|go off|for)"
  weekdays: "[on] (<repeat>|<day> [<day>] [and [on] <day>])"
  more_time: "[another|on] <duration> [more|extra|longer]"

intents:
  check_timers:
    data:
      - sentences:
          - "what (am i|are you|did i ask you|have i asked you) [supposed to|going to|meant to|to] (be reminded|remind me|reminding me|being reminded) (of|about) [<day>]"
        slots: {kind: reminder}
      - sentences:
          - "(what time|when) ((are you|will you [be]) (waking|wake|getting|going to wake) me|am i being woken) [up] [<day>]"
          - "(is [there] (anything|something) [set]|are you (set|going)) to wake me [up] [at <clock>] [<day>]"
          - "[my] next alarm"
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
          - "((stop|quit) reminding me|[there is] no need to remind me|you do not (need|have) to remind me|do not (bother reminding|remind) me) (to|about) {task}"
        slots: {kind: reminder}
        metadata: {needs: timer}
      - sentences: ["(make|set) <my> [{name}] <kind> [to] not [to] (ring|go off) [on] (<day>|<repeat>)"]
      - sentences: ["(cancel|stop timing) {label} [1]"]
        metadata: {needs: timer}

  resume_timer:
    data:
      - sentences: ["(turn|switch) (on <my> [{name}] alarm|<my> [{name}] alarm on) [again]"]
        metadata: {needs: timer}

  change_timer:
    data:
      - sentences:
          - "<change> <one> [back|forward|up|down] [from (<clock>|<duration>)] (to|until|till) <new_time>"
          - "(change|move|reset|reschedule|restart|make|update) <my> [{name}] <kind> [(for|about) {label}|to {task}] [for|at|[to] (go off|ring|start) (at|in)|with] <new_time> [long]"
          - "(change|move|reschedule|switch|push) <my> [{name}] <kind> (to <clock> [only] <repeat> [only]|<repeat> to <clock>)"
          - "(change|move|reset) <kind> to (go off|ring|start) (at|in) <new_time>"
          - "<change> <short_one> (to|for|at) <new_time> (instead of|rather than|not) (<clock>|<duration>)"
          - "(make|change) <my> [{name}] <kind> <new_time> (instead of|rather than|not) (<clock>|<duration>)"
          - "set <my> [{name}] <kind> (for|at) <new_time> instead"
          - "<my> [{name}] <kind> should be [at|for] <new_time>"
          - "<remove> <short_one> and (set|make|change|move|put) (it|1|a new 1|another [1]) (to|for|at) <new_time>"
          - "(make|change|switch|set) <my> [{name}] <kind> [to] [only] [ring|repeat|go off] [only] <repeat> [only]"
          - "(make|have|let|set) <my> [{name}] <kind> [to] (also <ring> <weekdays>|<ring> <weekdays> (too|as well))"
          - "(add <weekdays> to|include <weekdays> in) <my> [{name}] <kind>"
          - "(change|set|update|extend) <my> [{name}] <kind> to [also] include <weekdays>"
          - "((rename|relabel) <one> (to|as)|(name|label|call) <my> [{name}] <kind>) {new}"
          - "change the (name|label) of <one> to {new}"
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
      - sentences: ["(make (it|that)|(change|move) (it|that|the <clock> 1) to) <clock> [<day>]"]
        metadata: {needs: timer}
      - sentences: ["wake (me|us) [up] at <clock> ((instead of|rather than|not) <clock>|[<day>] instead)"]
        slots: {kind: alarm}
