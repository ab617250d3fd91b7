replies:
  time of day:
    on the hour: H 'Uhr'
    with minutes: H:mm 'Uhr'
  timer: Timer
  alarm: Wecker
  reminder: Erinnerung
  timers: Timer
  alarms: Wecker
  reminders: Erinnerungen
  things: Einträge
  today: heute
  tomorrow: morgen
  on {day}: am {day}
  repeating: wiederholt
  every day: jeden Tag
  every weekday: werktags
  every weekend: jedes Wochenende
  every week: jede Woche
  every month: jeden Monat
  every year: jedes Jahr
  every hour: jede Stunde
  every minute: jede Minute
  every {days}: jeden {days}
  every {span}: alle {span}
  '{every} on {days}': '{every} am {days}'
  day {number}: '{number}.'
  the last: letzten
  '{every} from {first} to {last}': '{every} von {first} bis {last}'
  '{every} until {time}': '{every} bis {time}'
  '{every} until {day}': '{every} bis {day}'
  '{every}, {count} times': '{every}, {count} Mal'
  and then {every}: danach {every}
  '{time} {every}, next {day}': '{time} {every}, das nächste Mal {day}'
  '{label} {kind}': '{kind} „{label}“'
  '{kind} "{label}"': '{kind} „{label}“'
  '{length} timer': Timer über {length}
  '{time} {kind}': '{kind} um {time}'
  For how long?: Für wie lange?
  For what time?: Für wie viel Uhr?
  When should I remind you?: Wann soll ich dich erinnern?
  On which day?: An welchem Tag?
  '{name} set for {length}': '{name} auf {length} gestellt'
  '{name} set for {when}': '{name} auf {when} gestellt'
  '{name} set for {when} from now': '{name} gestellt, noch {when}'
  I'll remind you in {when}: Erinnerung gestellt, noch {when}
  I'll remind you at {when}: Ich erinnere dich um {when}
  '{name} has {left} left': '{name}: noch {left}'
  '{name} now has {left} left': '{name}: jetzt noch {left}'
  '{name} is set for {when}': '{name}: {when}'
  '{name} is now set for {when}': '{name}: jetzt {when}'
  It has stopped ringing.: Es klingelt nicht mehr.
  '{name} is paused': '{name} ist angehalten'
  '{name} is paused with {left} left': '{name} ist angehalten, noch {left}'
  '{name} won''t ring {day}. It rings next at {when}': '{name} klingelt {day} nicht, sondern erst wieder um {when}'
  cancelled {name}: 'Gelöscht: {name}'
  Cancelled {some}.: '{some} gelöscht.'
  You have {some} set.: Du hast {some}.
  You have no timers set.: Es läuft kein Timer.
  You have no alarms set.: Es ist kein Wecker gestellt.
  You have no reminders set.: Es gibt keine Erinnerungen.
  I can't find that one. You have {names}: 'Das finde ich nicht. Es gibt: {names}'
  'Which one: {names}?': 'Was meinst du: {names}?'
  There's none in this room, only {names}. Name the one you mean.: 'In diesem Raum gibt es das nicht, nur: {names}.'
  The rest are on the page.: Der Rest steht auf der Seite.
  That time has already passed.: Diese Zeit ist schon vorbei.
  There is no such day in the calendar.: Diesen Tag gibt es nicht.
  It's {time}.: Es ist {time}.
  It's {day}.: Heute ist {day}.
  the shopping list: Einkaufsliste
  the to-do list: Aufgabenliste
  the {name} list: Liste „{name}“
  Added {items} to {list}.: Ich habe {items} auf die {list} gesetzt.
  Removed {items} from {list}.: Ich habe {items} von der {list} gestrichen.
  'on {list}: {items}': 'Auf der {list}: {items}'
  '{list} is empty': Die {list} ist leer
  everything on {list} is ticked off: Auf der {list} ist alles abgehakt
  '{count} more on the page': '{count} weitere auf der Seite'
  'You have these lists: {names}.': 'Es gibt diese Listen: {names}.'
  I can't find {item} on {list}.: '{item} steht nicht auf der {list}.'
  any list: Liste
  I haven't done anything just now. Please say it another way.: Ich habe gerade nichts getan. Bitte sag es anders.
  "Turned on {names}.": "{names} eingeschaltet."
  "Turned off {names}.": "{names} ausgeschaltet."
  "Unlock {names}?": "{names} aufschließen?"
  "Open {names}?": "{names} öffnen?"
  "{names} may unlock or open something. Run it?": "{names} könnte etwas öffnen. Ausführen?"
  "Which one, or in which room?": "Welches, oder in welchem Raum?"
  "I can't reach {names}: unavailable.": "Nicht erreichbar: {names}."
  "None of them is {state}.": "Nichts davon ist {state}."
  "All of them are {state}.": "Alle sind {state}."
  "lights": "Lichter"
  "devices": "Geräte"
  "I can't reach Home Assistant just now.": "Ich erreiche Home Assistant gerade nicht."
  Undone.: Das habe ich rückgängig gemacht.
  There's nothing to undo. I can undo a change for a minute.: Es gibt nichts rückgängig zu machen. Das geht nur eine Minute lang.
  Okay, louder.: Gut, lauter.
  Okay, softer.: Gut, leiser.
  That's as loud as I go.: Lauter geht es nicht.
  That's as soft as I go.: Leiser geht es nicht.
  I haven't said anything yet.: Ich habe noch nichts gesagt.
  I couldn't do that just now. Please try again in a moment.: Das hat gerade nicht geklappt. Bitte versuch es gleich noch einmal.
  I can't check the weather, because I'm not connected to a forecast.: Ich bin mit keiner Wettervorhersage verbunden.
  I can't control or check devices, because I'm not connected to any.: Ich bin mit keinen Geräten verbunden.
  I can't play anything, because I'm not connected to music or radio.: Ich bin weder mit Musik noch mit Radio verbunden.
  I'm not connected to a calendar, but I can set reminders.: Ich bin mit keinem Kalender verbunden, kann dich aber erinnern.
  I can't read or send email, because I'm not connected to it.: Ich bin mit keinem E-Mail-Konto verbunden.
  I can't call or message anyone, because I'm not connected to a phone or to social media.: Ich kann weder anrufen noch Nachrichten senden, weil ich mit keinem Telefon verbunden bin.
  I don't know, because I'm not connected to the news.: Ich bin mit keinen Nachrichten verbunden.
  I don't know, because I'm not connected to current prices or rates.: Ich bin mit keinen aktuellen Preisen oder Kursen verbunden.
  I don't know, because I'm not connected to maps, traffic or timetables.: Ich bin weder mit Karten noch mit Verkehrsdaten oder Fahrplänen verbunden.
  I can't order, book or track anything, because I'm not connected to any shop or service.: Ich kann nichts bestellen, buchen oder verfolgen, weil ich mit keinem Anbieter verbunden bin.
  Your timer is done.: Der Timer ist abgelaufen.
  It's time. This is your alarm.: Der Wecker klingelt.
  Here's your reminder.: Erinnerung.
  'This is late: it was due {ago}.': Das war schon {ago} fällig.
  '{name} ran out {ago}': '{name} ist {ago} abgelaufen'
  1 Sekunde: eine Sekunde
  1 Minute: eine Minute
  1 Stunde: eine Stunde
  vor 1 Minute: vor einer Minute
  vor 1 Stunde: vor einer Stunde
  vor 1 Tag: vor einem Tag

# How a model claims to have done something.
claims: >-
  \bich habe\b.*\b(gestellt|gesetzt|hinzugefügt|gesendet|geschickt|gespeichert|(ein|aus)geschaltet|bestellt|gebucht|notiert|eingetragen)|\bich (werde dich .*(erinnern|wecken)|(erinnere|wecke) dich|schalte|stelle (den|einen) )|\b(ist|sind|wurde) (jetzt |nun )(an|aus|gestellt|(ein|aus)geschaltet)\b
