# What is done to a sentence before the templates see it. Numbers are digits by then: "one" is 1.

# One word, and what is read in its place.
spellings: {
  um: "", umm: "", uh: "", uhh: "", uhm: "", er: "", erm: "", hmm: "", hm: "", ah: "", just: "", kindly: "",
  "what's": what is, whats: what is, "it's": it is, "that's": that is, thats: that is, "there's": there is,
  "how's": how is, "when's": when is, "where's": where is, "here's": here is, "who's": who is, "whoever's": whoever is,
  "he's": he is, "she's": she is, "time's": time is, "long's": long is, "timer's": timer is,
  "alarm's": alarm is, "day's": day is, "volume's": volume is, "voice's": voice is, "list's": list is,
  "can't": can not, cant: can not, cannot: can not, "won't": will not, dont: do not, didnt: did not,
  im: i am, ive: i have, youre: you are, "let's": lets, "what'd": what did, "d'you": do you,
  gimme: give me, lemme: let me, wanna: want to, gonna: going to, gotta: got to, ya: you, u: you,
  "today's": today, todays: today, "tomorrow's": tomorrow, "tonight's": tonight, "yesterday's": yesterday,
  tomorrows: tomorrow, tonights: tonight, yesterdays: yesterday,
  "o'clock": oclock, ok: okay, pls: please, plz: please, til: till, nevermind: never mind,
  everybody: everyone, "minute's": minutes, "hour's": hours, "week's": weeks, "&": and,
  "½": 1/2, "¼": 1/4, "¾": 3/4, speakers: speaker, "todo's": todos, into: to, onto: "on",
}

# What is read, and the phrases that it stands for.
phrases:
  "todo list": "(to do|2 do|todo|to dos|task|tasks|things to do) list|list of things [(i|we) (need|have)] to do|(to dos|todos)"
  "shopping list": "(to do shopping|to buy) list|list of (things to buy|groceries)"
  list: "checklist"
  to my shopping list: "to (my|our) groceries"
  reminders: "list of [my] reminders|(reminder|reminders) list"
  set a reminder: "set a remainder"
  on my todo list: "(on|to) my (chores|tasks)"
  a notification: "an alert"
  reminder: "reminder (alarm|alert|notification)"
  noon: "mid day"
  midnight: "mid night"
  at noon: "(at|around|by) (lunchtime|lunch time)"
  in the evening: "(at|around|by) (dinnertime|(dinner|supper) time)"
  in the morning: "first thing in the morning"
  tomorrow morning: "first thing tomorrow [morning]|tomorrow first thing"
  get rid of: "get rid off|do away with"
  timer: "(count down|countdown) timer|countdown"
  timers: "countdowns"
  alarms: "(wake up|wakeup) calls"
  alarm: "alarm clock|(wake up|wakeup) (alarm|call|alert)"
  oclock: "o clock"
  set a timer for: "(set|start) a (time|time her|tamer) for"
  another: "an extra|an additional|a further"

sets:
  # Dropped from the start of a request.
  openings:
    - "please|hey|hi|hello|hiya|yo|oi|oh|ooh|okay|alright|all right|right|righto|well|so|now|and|also|then|yeah|yes|yep"
    - "no|nah|actually|anyway|sorry|excuse me|pardon me|listen|look|wait|hang on|hold on|quick|quickly|maybe|perhaps"
    - "good (morning|afternoon|evening)|morning|thanks|thank you|cheers|great|cool|good|perfect|fine|whoa|shh|woah|wow|ugh|ow|ouch"
    - "oops|gosh|geez|jeez|blimey|god|dude|mate|buddy|assistant|computer|come on|go on|seriously|honestly|like|you know|say"
    - "by the way|before i forget|while (you are|i am) at it|while i remember|1 more thing|quick (question|1)|real quick"
    - "on second thought[s]|in fact|change of plan[s]|for the record|take your time|you know what|tell you what|real quickly|awesome|brilliant|lovely|nice|oh no|oh dear|argh|phew|yikes|damn|cripes|out of (interest|curiosity)"
    - "(can|could|would|will) you [possibly|maybe|perhaps]|(would|do) you mind|(can|could) you try [to|and]|try [to|and]"
    - "(would|will) you be able to|are you able to|would you be (so kind as|kind enough|good enough) to"
    - "do you think you (can|could)|[is there] any (chance|way) [that] you (can|could)|is it possible [for you] to"
    - "would it be possible [for you] to|i (wonder|was wondering|am wondering) (if|whether) you (can|could|would)"
    - "i (want|need|would like|would love) [for] you to|i am going to need you to|you can|you could|you may|why do not you"
    - "it would be (great|good|nice|lovely) if you could|i would (appreciate it|be grateful|love it) if you (could|would)"
    - "if you (could|would|can|do not mind|would not mind)|when you (get|have) a (chance|moment|sec)|how about you"
    - "do (me|us) a (favor|favour)|be a (dear|love|pal|darling|star)|go ahead|make sure (you|to)|be sure to|help me|mind"
    - "for (goodness|god's|heaven's|pete's) sake|for the love of god|i said|oh my god"
  # Dropped only before a request that names a timer or a list: "I need to slow down" is none.
  wishes:
    - "(i|we) (want|need|would like|have|have got|am going to need|are going to need) to"
    - "(can|could|may|shall) (i|we)|lets|let (me|us)|(i|we) (should|had better|would better|better|must)|better"
    - "do not forget to|remember to|time to"
  # Dropped from the end of a request.
  closings:
    - "please|thanks [a lot|so much|very much]|thank you [so much|very much]|cheers|ta|for (me|us)|many thanks"
    - "(would|will|can|could) you|if you (can|could|would|please|do not mind|would not mind)|if (possible|that is okay)"
    - "when you (get|have) a (chance|moment|sec)|[that] would (help|be (great|good|nice|lovely|perfect|helpful))"
  # Dropped from the end only if nothing matches with them: they may be part of a message.
  afterthoughts:
    - "[right|for|starting|starting from|from] now|right away|then|okay|alright|yeah|again|anyway|as well|too|also|instead"
    - "already|actually|exactly|currently|at the moment|at present|so far|by any chance|after all|any more|anymore"
    - "quickly|real quick|mate|buddy|dear|love|pal|man|dude|old chap|there|here|in here|though|at all|for (a moment|a sec|a bit|a while|a change)|at the minute|please go|go|ish|precisely|roughly|lately|i guess|i think"
    - "from now on|next time|in future|going forward|i mean|sorry|[and] (that|this) (is|will be|should be) (all|it|everything)|and that will do"

  # Besides punctuation, a new clause begins at these.
  joints:
    - "so|because|cause|since|before i|can you|could you|would you|will you|please"
  # A clause beside a request is ignored, unless it begins with one of these...
  not_aside_openers:
    - "what|when|where|who|why|how|which|whose|is|are|was|were|do|does|did|can|could|would|will|should|shall|has|have"
    - "and|but|or|not|no|never|nor|then|also|plus|except|only|until|after|in|on|at|for|to|from|by|with|without|of|as|than"
    - "tell|set|add|put|turn|play|call|make|give|show|read|find|open|close|start|cancel|remove|delete|remind|wake|send|text"
    - "explain|describe|define|spell|write|name|list|check|look|search|switch|dim|order|book|help|let|change|use|repeat|type"
    - "wait|scratch|forget|remember|ignore|take|drop|keep|get|go|sing|count|convert|label|every|each|daily|weekdays"
  # ...or holds one of these, which make the request a quotation, a supposition or a habit.
  not_in_asides:
    - "said|says|say|saying|told|tells|asked|asks|shouted|shouts|yelled|yells|screamed|whispered|cried|wrote|reads|sang"
    - "replied|wondered|word|words|phrase|sentence|command|quote|line|lyric|lyrics|song|title|film|movie|mean|means|meant"
    - "translate|translation|joke|joking|kidding|if|unless|whenever|pretend|imagine|suppose|example|hypothetically|story"
    - "curious|explain|siri|alexa|google|python"
  # "Louder" and the like are so short that only a clause with one of these subjects may stand beside them.
  aside_subjects:
    - "i|we|you|it|that|this|there|the|my|our|everyone|people|some|someone|so|because|cause|since|baby|baby's|kids|too|he|she|they|dinner|got|trying|need|can"

  determiners:
    - "a|an|the|my|our|that|this|those|these|your|another|new|current|running|active|existing|quick|little|me|us|of|any|up|other|upcoming|pending|scheduled"
  # What begins with one of these is a thing or a person, and no verb.
  object_openers:
    - "a|an|the|my|our|his|her|their|some|mum|mom|dad|grandma|grandpa|granny|grandad"
  every_one:
    - "all|every|both|each|single"
  # No name of a timer, a list or a room holds one of these.
  not_in_names:
    - "i|you|he|she|it|we|they|him|them|me|us|his|their|a|an|the|my|our|your|that|this|is|are|was|were|am|be|been|do|does|did"
    - "not|no|never|have|has|had|can|could|would|will|should|might|what|when|where|who|why|how|which|if|or|but|so|than|to|of"
    - "in|on|at|for|from|by|with|about|off|set|setting|start|cancel|stop|delete|remove|add|change|make|reset|restart|pause"
    - "resume|extend|move|snooze|need|want|every|daily|weekday|weekdays|recurring|repeating|timer|timers|alarm|alarms|list"
    - "reminder|reminders|please|and|then|more|best|good|said|says|left|again|now|ago|too|instead|already"
  not_alarms:
    - "smoke|fire|car|burglar|security|house|false|monoxide|carbon|door|phone|iphone|phone's|neighbor's|neighbour's|sleep"
  # What may stand in a request for a new timer and changes nothing in it...
  setting_verbs:
    - "set|setting|start|starting|create|make|begin|run|put|putting|add|schedule|program|get|do|have|need|want|like|use"
    - "pop|stick|chuck|throw|bung|whack|turn|switch|slap|fire|kick|give|leave|send|sit|new|place|initiate|activate|must|sound"
    - "require|appreciate"
  around_timers:
    - "a|an|the|my|our|another|second|quick|little|brand|repeating|recurring|me|us|i|we|will|would|could|am|are|going|to|up"
    - "on|in|off|with|how|about|for|at|of|by|around|exactly|after|lasting|and|it|is|next|long|time|running|until|till"
    - "1|2|both|each|go|be|got|that|sure|see|from|now|please|myself|can|there|ready|needed|required"
  # ...and what makes it another request.
  other_verbs:
    - "cancel|delete|remove|clear|erase|stop|quit|forget about|disable|dismiss|pause|resume|skip|change|move|reset|restart|extend|snooze|check"
    - "what|when (is|are|does|will|did)|which|where|is (there|my|the)|are (there|my|you)|(do|did) (i|we)|did you|have (i|we|you)"
    - "how (long|much|many|is|are)|show|list|read|tell me|find|confirm|buy|bought|rid|off (the|my|all|any|every|both|this|that)"
  # The same for a request about one that is set.
  about_timers:
    - "a|an|the|my|our|that|this|those|these|it|them|any|all|every|both|each|single|of|other|1|ones|me|us|i|we|you|there|and"
    - "timer|timers|alarm|alarms|reminder|reminders|list|set|running|going|active|pending|scheduled|upcoming|current|existing"
    - "what|which|when|where|how|many|much|long|longer|more|far|along|close|time|times|minutes|seconds|hours|is|are|was|be|been"
    - "has|have|got|do|does|did|will|still|currently|left|remaining|remains|until|till|before|to|go|goes|off|on|in|at|for|with"
    - "up|out|back|away|from|ring|rings|end|ends|finish|finishes|finished|done|over|gone|run|runs|due|ready|nearly|almost|yet"
    - "check|checking|look|looking|status|update|tell|show|read|name|give|display|review|let|know|hear|see|can|could|if|whether"
    - "about|doing|coming|getting|say|take|supposed|start|started|earlier|lined|counting|down|remind|happen|would|like|want"
    - "need|through|am|anymore|please|only|once|now"
  # The same for a question about the time or the date.
  about_time:
    - "what|which|when|how|is|are|was|be|will|would|does|do|did|has|have|it|the|a|an|of|in|on|at|to|for|from|and|if|that|this"
    - "time|times|zone|zones|timezone|timezones|clock|hour|hours|minutes|date|day|days|week|weeks|weekday|month|months|year|sleeps"
    - "current|currently|now|right|exact|exactly|actual|correct|present|moment|standard|daylight|local|here|there|over|ago"
    - "i|me|we|us|you|they|my|our|tell|show|give|let|know|need|want|like|find|check|get|share|say|can|could|please|out|wonder"
    - "long|many|much|more|left|until|till|before|since|fall|falls|going|land|use|used|uses|under|located|applicable|full"
    - "difference|different|between|ahead|behind|compared|than|convert|into|with|as|about|called|name|wondering|am|curious"
    - "may|happen|lands|comes|information|where|contains|include|found|report|given|needing|after|another|got"
    - "look|up|late|minute|locally|were|went|flew|traveled|travelled|moved|forgot|forget|number|trouble"
  # The same for a request to clear a list. With any other word, it asks first.
  around_clearing:
    - "i|we|you|can|want|need|would|like|to|and|it|all|every|single|everything|the|my|of|on|in|from|out|off|away|that|is|are"
    - "item|items|things|stuff|entries|tasks|chores|contents|now|any|more|anymore|completely|entirely|have"
  # An "if" with only these asks about the item or the timer itself.
  whether_it_is_there:
    - "it|they|that|there|i|we|is|are|has|have|do|did|not|no|any|1|a|an|already|still|yet|on|in|them|so|been|done|added|put|set"
    - "alarm|alarms|timer|timers|reminder|reminders|running|going|paused|missing|listed|exists|possible|necessary|needed|can|add|please"
  # After "add figs to the list and", these are no further items.
  last_words:
    - "nothing|hurry|save|confirm|update|finish|exit|done|goodbye|goodnight|bye|order|book|email|text|phone|ring|go|leave"
    - "print|share|sync|sort|submit|continue|proceed"
  # With no list named, what holds one of these is nothing to buy: "add a meeting", "I'm out of ideas".
  not_goods:
    - "song|songs|track|tracks|music|album|playlist|podcast|station|meeting|meetings|event|events|appointment|calendar|birthday"
    - "contact|contacts|email|mail|address|number|numbers|note|device|user|room|light|volume|bass|treble|plus|percent|tax|tip|new"
    - "here|there|ideas|options|time|patience|breath|shape|luck|town|office|work|practice|touch|control|energy|sleep|bed"
    - "money|cash|funds|credit|debt|data|space|storage|battery|gas|petrol|fuel|words|questions|sorts|order|trouble|hospital"
  # None of these is a list's name.
  about_lists:
    - "whole|entire|complete|full|available|open|all|various|show|read|display|tell|give|check|see|hear|up|out|fresh|brand"
    - "repeat|items|things|item|many|recite|refresh|view|through|over|know|everything|anything|current|saved|latest|last|1"
  # A request begins with one of these.
  request_openers:
    - "set|start|add|put|remind|wake|cancel|delete|remove|take|tick|cross|clear|pause|resume|skip|stop|tell|announce|read"
    - "turn|switch|dim|open|close|lock|unlock|play|remember|forget|make|give|show|call|send|check|speak|convert|shut|create"
    - "what|when|where|who|why|how|which|is|are|do|does|will|louder|softer|erase|lower|raise|arm|disarm|run|activate|kill"
  # A phrase that ends in one of these was cut in the wrong place.
  loose_ends:
    - "is|are|was|for|by|at|until|till|before|after|from|to|of|the|a|an|my|and|about|around|due|not"
  pronouns:
    - "it|that|this|them|those|these|me|us|you|him|her|1|some|something|anything|everything|all|things|stuff|nothing|yourself|myself|more|item|items|an item|a few things|some things"
  question_words:
    - "what|when|where|who|why|how|which|whether|if"

  # "Remember that time we..." recalls, and does not tell.
  reminiscences:
    - "time|day|night|summer|year|movie|film|song|book|show|episode|scene|guy|girl|man|woman|place|restaurant|thing|1|joke|story|trip|game|old|you"
  subjects:
    - "i|we|he|she|they|it"
  statement_verbs:
    - "is|are|am|has|have|likes|loves|hates|prefers|takes|needs|lives|works|goes|go|comes|gets|starts|ends|expires|owes|wants|eats|drinks|uses|wears|does|can|will|finishes|opens|closes|borrowed"

  common_lists:
    - "shopping|grocery|groceries|food|supermarket|todo|packing|chore|chores|errand|errands|job|jobs"
  other_peoples_lists:
    - "waiting|wait|mailing|email|naughty|black|block|blocked|contact|contacts|linked|python|sorted|bestseller|play"
  # "And" does not part these.
  pairs:
    - "salt and vinegar|cheese and onion|(mac|macaroni) and cheese|fish and chips|half and half|sweet and sour|gin and tonic"
    - "pork and beans|oil and vinegar|cookies and cream|head and shoulders|ben and jerry's|fruit and nut|m and m's"
  # These are parted even where the recogniser wrote no comma, and need no list named: "add milk".
  staples:
    - "milk|eggs|bread|butter|cheese|apples|bananas|oranges|lemons|grapes|tomatoes|potatoes|onions|carrots|yogurt|yoghurt"
    - "coffee|cereal|bacon|ham|pasta|rice|flour|sugar|tea|lettuce|garlic|mushrooms|sausages|biscuits|crisps|batteries"
  staple_pairs:
    - "(bread|rice|pasta) flour|rice (milk|pasta)|garlic (bread|butter|mushrooms)|cheese (bread|biscuits|crisps)|butter (lettuce|biscuits)|milk (tea|bread)|tea biscuits"

  # "The kitchen fitter" is no room.
  people_of_rooms:
    - "staff|manager|fitter|fitters|team|crew|cleaner|cleaners|designer|owner|mechanic|teacher|assistant|porter|door|light|lights"
  common_rooms:
    - "kitchen|(living|sitting|dining|family|front|play|guest|spare|laundry|utility|games|meeting|kids) room|lounge|den|study|office"
    - "[master|main|guest|spare|kids] bedroom|bathroom|nursery|playroom|garage|basement|cellar|attic|loft|hall|hallway|workshop|shed"
    - "conservatory|garden|upstairs|downstairs"
