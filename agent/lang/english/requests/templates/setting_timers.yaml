expansion_rules:
  set: "(set [up]|setting [up]|start [up]|starting|create|make|begin|run|put [on|in]|putting on|add|schedule|program|get|do|have|need|(pop|stick|chuck|throw|bung|whack|turn|switch|slap) [on]|(fire|kick) (up|off)|give|<we> (need|want|would like|will need|could use|could do with|am going to need|will have)|how about|sit|said)"
  called: "(called|named|labeled|labelled|titled|[and] (call|name|label) it|with the (name|label))"
  for_label: "(([it is|that is] for|on) {label}|<called> {label}|to {task})"
  to_ring: "[set|going|running|on|(to|that|which) [will] (go off|goes off|ring|rings|sound|run|last|wake (me|us) [up])]"
  for_long: "[for [the next]|of|in|to|at|on|with|after|lasting|[and] (make it|set it (for|to))] <duration> [long|from now|time|on it|(should|will|ought to) do [it]]"
  at_clock: "[at|for|by|around|about|when it is|when it gets to|(at|for) (about|around|exactly|like)] <clock>"
  at_time: "([for] <day> <at_clock> [<day>]|<at_clock> [[for] <day>])"
  in_a_while: "((in|after|for) [another] <duration> [time|from now]|<duration> from now)"
  when: "(<at_time>|<in_a_while>|[for] <day>)"
  alert: "(tell|alert|ping|buzz|notify|nudge|warn|call|beep [at]|ring|shout [at]|remind|holler at) (me|us)"
  alert_me: "(<alert>|let (me|us) know|give (me|us) a (shout|nudge|buzz|ping|beep|yell|holler|heads up|ring|call)|(beep|ring|chime|buzz|shout|holler|go off))"
  wake: "((wake|waking) (me|us) [up]|get (me|us) (up|out of bed)|(make sure [that]|see that) <we> (am|are|get|wake) (up|awake)|<we> (need|have|want|have got|would like|got) to (be (up|awake|woken [up]|out of bed)|get up|wake up)|<we> (need|want) waking [up]|<we> (am|are) getting up|<we> must (be|get) up|do not let me sleep (past|after|beyond)|wake up)"
  remind: "((remind|reminding) (me|us)|let me know|(give|send) (me|us) a (reminder|nudge|shout|heads up|ping|buzz|prod|poke)|(nudge|ping|poke|prod|prompt|alert|notify|tell|buzz|bug|nag) me|do not let (me|us) forget|make sure <we> (remember|do not forget)|<we> (need|want|would like) (reminding|to be reminded))"
  a_reminder: "[<set>|leave] [me] [a|an|another|a new|new|a quick] reminder [for me]"
  of_task: "((to|that|about|of|[that] <we> (need|have|have got) to) {task})"
  must: "<we> (need to|have to|have got to|must|should|(must not|can not) forget to|need to remember to|am supposed to)"

intents:
  set_timer:
    data:
      - sentences:
          - "[<set>] [{name}] timer <to_ring> <for_long> [<for_label>]"
          - "[<set>] [{name}] timer <to_ring> (for|on|<called>) {label} <for_long>"
          - "[<set>] [{name}] timer <for_long> {label}"
          - "<set> [{name}] timer [on|going|running] [<for_label>]"
          - "(for {label}|for <duration>) <set> [{name}] timer [<for_long>]"
          - "(put|set|start|give me|stick|pop) <duration> on (the|a|my) (clock|timer) [for {label}]"
          - "(put|set|start) <duration> on {name} timer"
          - "(count down|count|timer|time|start timing|start counting down|count off|time out) [me|us|it|this|that] [for|from] <duration> [for {label}]"
          - "(count down|counting down|keep track of|keep time for|(start|set) the clock|start a clock) [for|from] <duration>"
          # Recognisers drop the last syllable of "timer", and hear "set a" as "set it" or "so the".
          - "[set|said|sit] (a|the|it|at) time for <duration> [<for_label>]"
          - "(set|said|sit) it for <duration>"
          - "time {label} [for] <duration>"
          - "((set|start) [for] <duration>|(put|stick|pop) <duration> on) [for {label}]"
          - "[give me] <duration> on the (clock|timer) [for {label}]"
          - "<alert_me> (in|after) <duration> [time] [for {label}]"
          - "<alert_me> (when|once|after) [the] <duration> ((is|are) (up|over|done)|(has|have) (passed|gone [by]|elapsed)|pass|passes)"
          - "<alert_me> when it (is|has) been <duration>"
          - "in <duration> [time] <alert_me>"
          - "[<set>] [{name}] timer [and] <called> {label} [and] (set it|make it) [for|to] <duration>"
          - "(when|once|after) <duration> [(is|are) up|(has|have) passed] <alert_me>"
          - "(put|set|turn|switch) <my> [{name}] timer on <for_long>"
      - sentences:
          - "{name} timer [<for_label>]"
          - "give me <duration> (for|on) {label}"
          - "<duration> for the {label}"
        metadata: {complete: true}

  set_alarm:
    data:
      - sentences:
          - "[<set>] [{name}] alarm <to_ring> [to] (<at_time>|<for_long>) [<for_label>]"
          - "[<set>] [{name}] alarm <to_ring> (for|<called>) {label} (<at_time>|<in_a_while>)"
          - "<set> [{name}] alarm [on] [[for] <day>] [<for_label>]"
          - "[for] <day> <set> [{name}] alarm <at_clock>"
          - "(<at_time>|<in_a_while>) (<set>|sound|ring) [an|the|my] alarm"
          - "(sound|ring) (an|the) alarm (<at_time>|<in_a_while>)"
          - "<set> [{name}] timer (for|until|till|to go off at) <clock> [<day>]"
          - "<alert_me> [<day>] (at|when it is) <clock> [<day>]"
      - sentences: ["{name} alarm [[for] <day>] [<for_label>]"]
        metadata: {complete: true}
      - sentences:
          - "<wake> (<at_time>|<in_a_while>) [for {label}]"
          - "(<at_time>|<in_a_while>) <wake>"
          - "<day> <wake> <at_clock>"
          - "<wake> <at_time> [so] [can you|could you|will you] (wake me [up]|set (an|my|the) alarm) [for then|then]"
          - "(wake|waking) (me|us) [up] [<day>]"
          - "(let me|i am going to|i want to) (sleep|nap) (for <duration>|(until|till) <clock> [<day>])"
        slots: {waking: true}
      - sentences: ["[hit] snooze [it|that|[the|my] (alarm|timer)] [[for] [another] <duration> [more]]"]
        slots: {action: snooze}

  set_reminder:
    data:
      - sentences:
          - "(<remind>|<a_reminder>) <when> <of_task> [<when>]"
          - "(<remind>|<a_reminder>) <of_task> <when>"
          - "<when> (<remind>|<a_reminder>) <of_task> [<when>]"
          - "<a_reminder> (for|called|saying) {task} <when>"
          - "<a_reminder> <when> [for|called|saying|that says] {task}"
          - "<a_reminder> {task} (<when>|<duration>)"
          - "(remind (me|us)|do not let me forget) {task} <when>"
          - "remind (me|us) <when> {task}"
          - "(remember|do not forget|<we> (need|have) to remember|<we> must remember|<we> must not forget) to {task} <when>"
          - "make sure <we> {task} <when>"
          - "<must> {task} [so] [can you|could you] (remind (me|us)|set a reminder) <when>"
          - "<must> {task} <when> [so] [can you|could you] (remind (me|us)|set a reminder)"
          - "<set> {name} reminder (<at_time>|<in_a_while>|to {task})"
          - "<a_reminder> <when>"
          - "remind (me|us) (<at_time>|<day>)"
        metadata: {complete: true}
      - sentences:
          - "((remind|reminding) (me|us)|do not let (me|us) forget|<a_reminder>) to {task}"
