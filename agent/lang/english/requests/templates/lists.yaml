expansion_rules:
  a_list: "([{list}] list|<my> list (for|called|named) {list}|[<my>] (shopping|groceries))"
  add: "(add|ad|adding|put|putting|stick|pop|throw|chuck|bung|write|jot|note|include|place|toss|append|insert|get|tack|slap|whack|shove|enter|save|scribble|mark down)"
  on_list: "(to|on|in|on to|to the (end|bottom) of|at the (end|bottom) of) <a_list>"
  off_list: "(from|off [of]|out of|on|in|off from) <a_list>"
  short_of: "([<we> (are|am)] [all|nearly|almost|completely|running|getting] (out of|low on|short (of|on))|[<we> [have]] (run|ran) out of|<we> (need [to (buy|get|pick up)]|have no|could use|could do with|used up|finished|have finished)|there is no|there are no|need)"
  except: "(except [for]|but [not|keep|leave]|apart from|other than)"
  them: "(it|that|them|those|some|these|more|1)"
  got: "(<we> [have] [already] (got|bought|picked up|found|did|done|finished|have|grabbed)|[already] (got|bought|picked up))"
  tick: "(tick|check|cross|mark|ticking|checking|crossing|strike)"
  done: "(done|bought|complete|completed|finished|purchased|got|checked [off]|ticked [off]|picked up)"

intents:
  add_items:
    data:
      - sentences:
          - "<add> [down] {items} [down|added|put|included|as (a task|an item)] <on_list> [for <day>]"
          - "(add|put) <on_list> {items}"
          - "(add|put) {items} (to|on) [both] <a_list> and [also] [to|on] <my> {other} list"
          - "(to|on|for) <a_list> <add> [down] {items}"
          - "{list} list (add|needs) {items} [on it]"
          - "(<we> (need|want|would like)|can (i|we) (have|get)|make sure [that]) {items} [is|are|[to be|is|are|get|gets] (added|put|placed|included|listed|written)|adding|putting] <on_list>"
          - "{items} (needs to|need to|should|has to|have to|can) (go|be [added|put]) <on_list>"
          - "<short_of> {items} [so|and] [can you|could you|please|better] <add> [<them>] [down] <on_list>"
          - "<short_of> {items} [so|and] ([<we>] (need|want|would like) <them> [to be]|(it|they|that) (needs to|need to|should|has to|have to) [be]) (added|put|placed|go) <on_list>"
          - "(update <a_list> with|(start|make|create) (a|a new) {list} list with) {items} [on it|in it]"
          - "({items} (needs|need) (adding|putting)|do not forget [to <add>] {items}) <on_list>"
          - "(<a_list> is missing {items}|{items} (is|are) missing <off_list> [so|and] (add|fix) <them>)"
          - "(can|could) {items} (go|be (added|put)) <on_list>"
          - "make a note <on_list> (to|of|about) {items}"
          - "(write|note|jot) down {items} for <a_list>"
      - sentences:
          - "{items} (to|on|for) <a_list>"
          - "[for the|on the] (shopping|grocery) list {items}"
        metadata: {terse: true}
      - sentences:
          - "((add|create|make) a [new]|new) (to do|todo|task) [item] [to|called] {items}"
          - "todo list {items}"
        slots: {list: to-do}
      - sentences: ["(add|put) {items} (to|in|on) <my> (shopping|grocery) (cart|basket|bag)"]
        slots: {list: shopping}
      - sentences: ["add {items}", "<short_of> [more] {items}"]
        metadata: {staples: true}

  read_list:
    data:
      - sentences:
          - "[<tell_me>|read [me] [out]|show me] what [else|all|items|things] (is|are|do <we> have|have <we> got|<we> have [got]|did <we> put|have <we> put|is there|do <we> need|do you have) [still|left|currently|remaining] (on|in) <a_list> [[for] <day>]"
          - "(<give_me>|read|show|open|list|recite|display|review|say|pull up|bring up|read through|rattle off) [everything on|the items on|all the items on|the contents of|all of] <a_list> [out|back|aloud|out loud] [to me|loud|[for] <day>]"
          - "what (does <a_list> (say|have [on it]|look like|contain)|is <my> [{list}] list [looking like])"
          - "how (is <a_list> looking|long is <my> [{list}] list|many (things|items) (are|do <we> have) [there] on <a_list>)"
          - "[is there|do <we> have|have <we> got|is] anything [else|left] on <a_list>"
          - "is <a_list> empty"
          - "[<my>] (shopping|grocery|todo) list"
          - "(is|are) [there] [any] {sought} [already|still|currently] [listed|1 of the (things|items)|something [[that] <we> (have|put)]] on <a_list>"
          - "does <a_list> mention {sought}"
          - "((does|do) {sought} appear|(look|search|check) for {sought}) (on|in) <a_list>"
          - "(do <we> have|have <we> got|did <we> (put|add)|have <we> (put|added)) [any] {sought} [down|scheduled|listed|written] (on|to) <a_list>"
      - sentences:
          - "[<tell_me>] what [else] (do <we>|<we>) [still] (need|have) ([to (buy|get|pick up)] (from|at) the (shop|shops|store|supermarket|grocery store)|to buy)"
          - "what (groceries|shopping) do <we> need"
          - "do <we> [still] need [to (buy|get)] [any] {sought} (from|at) the (shop|shops|store|supermarket|grocery store)"
        slots: {list: shopping}
      - sentences:
          - "what (are my (tasks|chores)|(do i [still] have|have i got|is) left to do)"
          - "(what|which) (tasks|chores) (are|do <we> have) [still] (left|open|outstanding|pending|remaining)"
        slots: {list: to-do}

  remove_items:
    data:
      - sentences:
          - "(<remove>|take|taking|knock|pull|cut|get|strike|exclude) [the item] {items} [back] (from|off [of]|out of|(off|out|away) from) <a_list>"
          - "(get|have|<we> (need|want)) {items} [to be] (removed|deleted|erased|taken) <off_list>"
          - "<remove> {items} (on|in) <a_list>"
          - "(<we> (do not|no longer) (need|want)|no need for) {items} [any more|anymore|after all] (on <a_list>|[so] (<remove>|take) <them> (<off_list>|off))"
          - "<got> {items} [already] [so] [you can] (<remove>|take) <them> (<off_list>|off)"
          - "{items} (can|should) (come|go|be removed) (off|from) <a_list>"
          - "{items} (is|are) (no longer|not) needed (on|in) <a_list>"
          - "(from <a_list>|{list} list) <remove> {items}"
      - sentences:
          - "((clear|empty|wipe) <a_list>|(<remove>|take) everything <off_list>) <except> {items}"
          - "(<remove>|take) everything <except> {items} <off_list>"
        slots: {keeps: true}
      - sentences:
          - "(remove|delete|take off|scratch) {items}"
          - "take {items} off"
          - "{items} off <a_list>"
          - "<we> (do not need {items} (any more|anymore|after all)|no longer need {items})"
        metadata: {needs: item}

  replace_items:
    data:
      - sentences:
          - "(add|put) {new} ((instead|in place) of {items} <on_list>|<on_list> (instead|in place) of {items})"
          - "(replace|swap|change) {items} ((with|for|to) {new} (on|in) <a_list>|(on|in) <a_list> (with|for|to) {new})"
          - "move {items} [(from|off) <a_list>] (to|on) <my> {other} list"
          - "(take|<remove>) {items} (from|off) <a_list> [and] [then] (put|add|move) <them> (to|on) <my> {other} list [instead]"
        metadata: {needs: item}

  tick_items:
    data:
      - sentences:
          - "<tick> (off {items}|{items} off) <off_list>"
          - "<tick> {items} off [of] <a_list>"
          - "(tick|cross [out]|check) {items} (on|from) <a_list>"
          - "(mark|set|tick|flag) [off] {items} [off] [as] <done> <off_list>"
          - "(mark|set) {items} <off_list> as <done>"
          - "(tick|check|cross) off {items}"
          - "(tick|check|cross) {items} off"
          - "(<got> {items}|{items} (is|are) <done>) [already|now] [so] [you can|can you|could you|please] <tick> (<them> (off [<a_list>|<off_list>]|[as] <done> [<off_list>])|off <them>)"
          - "complete {items} <off_list>"
          - "(<got> {items}|{items} (is|are) <done>) [already|now] [so] [can you|please] update <a_list>"
      - sentences:
          - "mark [off] {items} [off] [as] <done>"
          - "(tick|cross out|mark off|strike off|strike out) {items}"
          - "(put a (tick|check|check mark) (next to|by|against) {items}|{items} (tick|check|done)|cross {items} out|mark {items} off)"
          - "<we> (have [already] (got|bought|picked up)|[already] (got|bought|picked up)) the {items}"
          - "(got|bought) the {items}"
        metadata: {needs: item}

  untick_items:
    data:
      - sentences:
          - "(untick|uncheck|uncross|unmark|un (tick|check|cross|mark)) {items} [<off_list>]"
          - "mark {items} [as] (not <done>|undone|incomplete|unfinished) [<off_list>]"
        metadata: {needs: item}

  clear_list:
    data:
      - sentences:
          - "(clear|empty|wipe|erase|delete|reset|scrap|bin|trash|purge|scrub|clean|ditch|remove|get rid of|throw (away|out)|clearing|emptying|blank) [out|off] <a_list> [out|clean|completely|entirely]"
          - "(<remove>|take|empty) (everything|it all|all [of] [the] [items|things|stuff]|every item|the lot) [that is] <off_list>"
          - "start a (fresh|clean) {list} list"
          - "<we> (do not (need|want) <a_list> (any more|anymore)|no longer (need|want) <a_list>)"
          - "make [sure] <a_list> [is] [completely] (blank|empty|clear)"
          - "<a_list> [you can] (clear|empty|wipe|delete) it [all|out]"
          - "start <a_list> (over|again|afresh|fresh|from scratch)"
          - "start (over|again|afresh|fresh) (on|with) <a_list>"
