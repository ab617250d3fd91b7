expansion_rules:
  everyone: "(everyone [else] [(in|around) the (house|home|building|flat|apartment)|at home|in (every room|all [the] rooms)]|the [whole|entire] (house|household|family|building)|all [of] [the] [other] (rooms|speaker|devices)|(every|each) [other] (room|speaker)|the other rooms)"
  everywhere: "((to|in|on|through|throughout|across|around|all over|over) <everyone>|everywhere|(over|on) the (intercom|speaker))"
  broadcast: "(announce|house announcement|(get on|use) the intercom [and]|announcing|broadcast|broadcasting|intercom|(make|send|do|put out) (an announcement|a broadcast)|announcement)"
  send: "((send|give|pass [on]|get|relay) (a|this|the) message|send word)"
  people_in: "(everyone|them|the (kids|children|people|others|family|guys)|people|mum|mom|dad|whoever is|anyone|those) [who (is|are)] (in|down in|up in|out in)"
  saying: "[that|saying [that]|to say [that]|and say|and tell them [that]|this]"

intents:
  announce:
    data:
      - sentences:
          - "(tell|telling|inform|notify|alert|message|page|warn) <everyone> <saying> {message}"
          - "(let|letting) <everyone> know [that] {message}"
          - "(<broadcast>|<send>|say|shout|call out) <everywhere> <saying> {message}"
          - "(<broadcast>|say|shout|send) [that] {message} <everywhere>"
          - "<broadcast> <saying> {message}"
          - "(call|ask) <everyone> (to|for|down (to|for)) {message}"
        slots: {all: true}
      - sentences:
          - "(tell|telling|inform|notify|alert|message|page|ask|intercom|call|buzz|warn) [<people_in>] {room_and_message}"
          - "(let|letting) [<people_in>] {room} know [that] {message}"
          - "let (them|everyone|people) know in {room_and_message}"
          - "(<broadcast>|<send>|say|shout) (to|in|on|through to) [<people_in>] {room_and_message}"
          - "(<broadcast>|say|shout) [that] {message} (to|in) {room}"
          - "send [that] {message} to {room}"
          - "(send|give) {room} (a|the|this) message <saying> {message}"
          - "(in|to) {room} (<broadcast>|say) [that] {message}"
