expansion_rules:
  note: "(remember|remembering|memorize|memorise|(keep|bear) in mind|do not [ever] forget|never forget|note down|(make|take|keep) [a] [mental|quick] note [of the fact]|(jot|write) down|(save|store|record) the fact|commit to memory|note to self|<we> (want|need) to remember)"
  this: "(this|something|the following) [down] [for me|for later|for next time]"
  told_you: "(<we> [have] (told you|said|mentioned|asked you to remember|had you remember)|you (know|remember|have [stored|saved]|have got|stored|saved|noted))"
  erase: "(forget|forgetting|delete|erase|remove|clear|wipe|drop|scrap|get rid of|discard)"
  your_memory: "[all [of]] (your|the|my) [whole|entire|saved|stored] (memory|memories)"

intents:
  remember:
    data:
      - sentences:
          - "(<note>|note|save|store|log|record) [for me|for later|for next time|for future reference] that {text}"
          - "(for future reference|note (this|the following)) {fact}"
          - "(<note>|save|store|write|jot) <this> [that] {fact}"
          - "<note> [for me|for later|for next time] {fact}"
          - "(here is|i have [got]|i have got) something [for you] to remember {fact}"
          - "(something to remember|for your memory|keep this in mind|make a note of this) {fact}"
          - "(add|save|store|commit|put) [this] (to|in) [your] memory [that] {fact}"
          - "{fact} [so] [please|can you|could you|will you] (remember|make a note of|do not forget|note) (that|this|it) [down|for later]"
          - "{fact} keep (that|this) in mind"

  forget:
    data:
      - sentences:
          - "<erase> (what|everything|anything|all|whatever|the (thing|bit|stuff)) [that] <told_you> (about|regarding|on) {text}"
          - "<erase> (the|that|your|my) (memory|memories|note|notes|fact|thing|bit|info|information) (about|of|that|on|regarding) {text}"
          - "<erase> {text} from [your] (memory|memories)"
          - "(forget|forgetting) (that|i (told you|said) [that]) {fact}"
          - "(stop remembering|you (do not|no longer) (need|have) to remember|[there is] no need to remember) [that|about] {text} [any more|anymore]"
      - sentences:
          - "(forget|forgetting) [about|all about|everything about] {text}"
          - "do not remember [that] {text} (any more|anymore)"
        metadata: {needs: memory}
      - sentences:
          - "(forget|forgetting) (everything|it all|all of it) [about me]"
          - "<erase> (everything|all|all [of] the (things|stuff)|every single thing) [that] (<told_you>|i have ever (told you|asked you to remember)) [about (me|us)]"
          - "(<erase>|reset|empty) [everything (in|from)] <your_memory> [clean|completely]"
          - "<erase> all memories"
        slots: {all: true}

  memories:
    data:
      - sentences:
          - "[<tell_me>] what [things|else|all] (do you|you|can you) (remember|recall) [about (me|us)|(about|regarding) (my|our) {text}]"
          - "[<tell_me>] what [things] (have you|you have|did you|do you have|have you got) (remembered|memorized|memorised|saved|stored|noted [down]|remember|in [your] memory) [in [your] memory] [about (me|us)|(about|on) {text}]"
          - "[<tell_me>] what [things] (have <we>|did <we>|<we> have|<we>) (ask|asked|tell|told) you to remember [about {text}]"
          - "[<tell_me>] what (have <we>|did <we>|<we>) (tell|told) you about (myself|{text})"
          - "[<tell_me>] what (do you|you) know about (me|us)"
          - "what (is (in|stored in|saved in) your memory|(memories|notes) (do you have|have you (got|saved|stored)) [saved|stored]|are you remembering)"
          - "[<tell_me>] what [(is|was|were|are) (it|[the|those] things|[the] thing) [that]|things] [did|do] <we> [had] (want|wanted|was trying|tried|asked you|told you) to [help me] (remember|(keep|bear) in mind) [again|earlier|before]"
          - "(<give_me>|list|show) (<your_memory>|memories|(everything|all|the things|all the things|what) [that] (you (remember|have (remembered|saved|stored))|<we> [have] (asked|told) you to remember) [about (me|us)|about {text}])"
          - "do you (remember anything|have (any memories|anything (saved|stored|remembered))) [about (me|us)|about {text}]"
      - sentences:
          - "do you [still] (remember|recall) {text}"
          - "what did <we> say about {text}"
          - "[<tell_me>] what [else] (do you|you|can you) (remember|recall) (about|regarding) {text}"
        metadata: {needs: memory}
