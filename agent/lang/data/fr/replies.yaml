replies:
  time of day:
    on the hour: H 'h'
    with minutes: H 'h' mm
  timer: minuteur
  alarm: réveil
  reminder: rappel
  timers: minuteurs
  alarms: réveils
  reminders: rappels
  things: éléments
  today: aujourd'hui
  tomorrow: demain
  on {day}: '{day}'
  repeating: de façon répétée
  every day: tous les jours
  every weekday: en semaine
  every weekend: tous les week-ends
  every week: toutes les semaines
  every month: tous les mois
  every year: tous les ans
  every hour: toutes les heures
  every minute: toutes les minutes
  every {days}: chaque {days}
  every {span}: à intervalles de {span}
  '{every} on {days}': '{every}, le {days}'
  day {number}: '{number}'
  the last: dernier
  '{every} from {first} to {last}': '{every} de {first} à {last}'
  '{every} until {time}': '{every} jusqu’à {time}'
  '{every} until {day}': '{every} jusqu’au {day}'
  '{every}, {count} times': '{every}, {count} fois'
  and then {every}: puis {every}
  '{time} {every}, next {day}': '{time} {every}, la prochaine fois {day}'
  '{label} {kind}': '{kind} « {label} »'
  '{kind} "{label}"': '{kind} « {label} »'
  '{length} timer': minuteur de {length}
  '{time} {kind}': '{kind} de {time}'
  For how long?: Pour combien de temps ?
  For what time?: Pour quelle heure ?
  When should I remind you?: Quand dois-je vous le rappeler ?
  On which day?: Quel jour ?
  '{name} set for {length}': '{name} réglé sur {length}'
  '{name} set for {when}': '{name} réglé pour {when}'
  '{name} set for {when} from now': '{name} réglé dans {when}'
  I'll remind you in {when}: Je vous le rappellerai dans {when}
  I'll remind you at {when}: Je vous le rappellerai à {when}
  '{name} has {left} left': '{name} : il reste {left}'
  '{name} now has {left} left': '{name} : il reste maintenant {left}'
  '{name} is set for {when}': '{name} : {when}'
  '{name} is now set for {when}': '{name} : maintenant {when}'
  It has stopped ringing.: Ça ne sonne plus.
  '{name} is paused': '{name} en pause'
  '{name} is paused with {left} left': '{name} en pause, il reste {left}'
  '{name} won''t ring {day}. It rings next at {when}': '{name} ne sonnera pas {day}. Prochaine fois à {when}'
  cancelled {name}: '{name} annulé'
  Cancelled {some}.: J'ai annulé {some}.
  You have {some} set.: Vous avez {some}.
  You have no timers set.: Il n'y a aucun minuteur.
  You have no alarms set.: Il n'y a aucun réveil.
  You have no reminders set.: Il n'y a aucun rappel.
  I can't find that one. You have {names}: 'Je ne le trouve pas. Il y a : {names}'
  'Which one: {names}?': 'Lequel : {names} ?'
  There's none in this room, only {names}. Name the one you mean.: 'Il n''y en a pas dans cette pièce, seulement : {names}.'
  The rest are on the page.: Le reste est sur la page.
  That time has already passed.: Cette heure est déjà passée.
  There is no such day in the calendar.: Ce jour n'existe pas.
  It's {time}.: Il est {time}.
  It's {day}.: Nous sommes le {day}.
  the shopping list: la liste de courses
  the to-do list: la liste de tâches
  the {name} list: la liste « {name} »
  Added {items} to {list}.: J'ai ajouté {items} à {list}.
  Removed {items} from {list}.: J'ai retiré {items} de {list}.
  'on {list}: {items}': 'Sur {list} : {items}'
  '{list} is empty': '{list} est vide'
  everything on {list} is ticked off: Tout est coché sur {list}
  '{count} more on the page': '{count} autres sur la page'
  'You have these lists: {names}.': 'Voici vos listes : {names}.'
  I can't find {item} on {list}.: Je ne trouve pas {item} sur {list}.
  any list: vos listes
  I haven't done anything just now. Please say it another way.: Je n'ai rien fait à l'instant. Dites-le autrement, s'il vous plaît.
  "Turned on {names}.": "J'ai allumé : {names}."
  "Turned off {names}.": "J'ai éteint : {names}."
  "Unlock {names}?": "Déverrouiller {names} ?"
  "Open {names}?": "Ouvrir {names} ?"
  "{names} may unlock or open something. Run it?": "{names} pourrait ouvrir quelque chose. Je le lance ?"
  "Which one, or in which room?": "Lequel, ou dans quelle pièce ?"
  "I can't reach {names}: unavailable.": "Indisponible : {names}."
  "None of them is {state}.": "Aucun n'est {state}."
  "All of them are {state}.": "Tous : {state}."
  "lights": "lumières"
  "devices": "appareils"
  "I can't reach Home Assistant just now.": "Je n'arrive pas à joindre Home Assistant."
  Undone.: C'est annulé.
  There's nothing to undo. I can undo a change for a minute.: Il n'y a rien à annuler. Je ne peux le faire que pendant une minute.
  Okay, louder.: D'accord, plus fort.
  Okay, softer.: D'accord, moins fort.
  That's as loud as I go.: Je ne peux pas parler plus fort.
  That's as soft as I go.: Je ne peux pas parler moins fort.
  I haven't said anything yet.: Je n'ai encore rien dit.
  I couldn't do that just now. Please try again in a moment.: Cela n'a pas fonctionné. Réessayez dans un instant.
  I can't check the weather, because I'm not connected to a forecast.: Je ne suis connecté à aucune prévision météo.
  I can't control or check devices, because I'm not connected to any.: Je ne suis connecté à aucun appareil.
  I can't play anything, because I'm not connected to music or radio.: Je ne suis connecté ni à de la musique ni à la radio.
  I'm not connected to a calendar, but I can set reminders.: Je ne suis connecté à aucun agenda, mais je peux créer des rappels.
  I can't read or send email, because I'm not connected to it.: Je ne suis connecté à aucune messagerie.
  I can't call or message anyone, because I'm not connected to a phone or to social media.: Je ne peux ni appeler ni envoyer de message, car je ne suis connecté à aucun téléphone.
  I don't know, because I'm not connected to the news.: Je ne suis pas connecté aux actualités.
  I don't know, because I'm not connected to current prices or rates.: Je ne suis pas connecté aux prix ni aux cours actuels.
  I don't know, because I'm not connected to maps, traffic or timetables.: Je ne suis connecté ni aux cartes, ni au trafic, ni aux horaires.
  I can't order, book or track anything, because I'm not connected to any shop or service.: Je ne peux rien commander, réserver ni suivre, car je ne suis connecté à aucun service.
  Your timer is done.: Le minuteur est terminé.
  It's time. This is your alarm.: C'est l'heure de votre alarme.
  Here's your reminder.: Rappel.
  'This is late: it was due {ago}.': C'était prévu {ago}.
  '{name} ran out {ago}': '{name} terminé {ago}'
  1 seconde: une seconde
  1 minute: une minute
  1 heure: une heure
  il y a 1 minute: il y a une minute
  il y a 1 heure: il y a une heure

# How a model claims to have done something.
claims: >-
  \bj'ai (bien )?(réglé|programmé|ajouté|envoyé|enregistré|allumé|éteint|commandé|réservé|noté|mis)\b|\bje (vais )?(vous|te) (rappell?e|réveille)|\bj'(allume|éteins|envoie|ajoute)\b|\bc'est (fait|noté)
