"""The words that tools and their arguments are named with, and how a question says them in each language."""

import re

LANGUAGES = ("en", "de", "es", "fr")


class Vocabulary:
    """From rows of "the tools' own words = English | German | Spanish | French"."""

    def __init__(self, rows: str) -> None:
        self._rows = {
            key.strip(): dict(zip(LANGUAGES, map(str.strip, said.split("|")), strict=True))
            for keys, _, said in (row.partition(" = ") for row in re.split(r"\n(?! *\|)", rows.strip()))
            for key in keys.split(",")
        }

    def place(self, key: str) -> int:
        """Of its row. What has none comes last."""
        return list(self._rows).index(key) if key in self._rows else len(self._rows)

    def __contains__(self, key: str) -> bool:
        return key in self._rows

    def said(self, key: str, language: str) -> str:
        return self._rows[key].get(language) or self._rows[key]["en"]


VERBS = Vocabulary("""
    add, append, insert = add | hinzufügen | añadir | ajouter
    approve, accept = accept | annehmen | aceptar | accepter
    archive = archive | archivieren | archivar | archiver
    arm = arm | scharf schalten | armar | armer
    block = block | sperren | bloquear | bloquer
    book, reserve = book | buchen | reservar | réserver
    broadcast, announce = announce | durchsagen | anunciar | annoncer
    buy, purchase = buy | kaufen | comprar | acheter
    call, dial = call | anrufen | llamar a | appeler
    cancel, abort = cancel | abbrechen | cancelar | annuler
    clean = clean | reinigen | limpiar | nettoyer
    clear, empty = clear | leeren | vaciar | vider
    close = close | schließen | cerrar | fermer
    complete = complete | abschließen | completar | terminer
    copy = copy | kopieren | copiar | copier
    create, make = create | anlegen | crear | créer
    decline, reject = decline | ablehnen | rechazar | refuser
    delete, del, rm, drop, destroy, purge = delete | löschen | borrar | supprimer
    disable, deactivate = disable | deaktivieren | desactivar | désactiver
    disarm = disarm | unscharf schalten | desarmar | désarmer
    download = download | herunterladen | descargar | télécharger
    draft = draft | entwerfen | redactar | rédiger
    edit, modify, update, change, patch = change | ändern | cambiar | modifier
    enable, activate = enable | aktivieren | activar | activer
    erase, wipe = erase | löschen | borrar | effacer
    feed = feed | füttern | alimentar | nourrir
    forward = forward | weiterleiten | reenviar | transférer
    get, fetch, list = get | abrufen | consultar | consulter
    install = install | installieren | instalar | installer
    invite = invite | einladen | invitar | inviter
    lock = lock | verriegeln | cerrar con llave | verrouiller
    merge = merge | zusammenführen | fusionar | fusionner
    move = move | verschieben | mover | déplacer
    mute = mute | stummschalten | silenciar | mettre en sourdine
    open = open | öffnen | abrir | ouvrir
    order = order | bestellen | pedir | commander
    pause = pause | anhalten | pausar | mettre en pause
    pay = pay | bezahlen | pagar | payer
    play = play | abspielen | reproducir | jouer
    post, publish = post | veröffentlichen | publicar | publier
    press = press | drücken | pulsar | appuyer sur
    print = print | drucken | imprimir | imprimer
    read = read | lesen | leer | lire
    reboot, restart = restart | neu starten | reiniciar | redémarrer
    remove = remove | entfernen | quitar | retirer
    rename = rename | umbenennen | renombrar | renommer
    replace, overwrite = replace | ersetzen | reemplazar | remplacer
    reply to, respond to, reply, answer = answer | beantworten | contestar | répondre à
    reset = reset | zurücksetzen | restablecer | réinitialiser
    restore = restore | wiederherstellen | restaurar | restaurer
    resume, unpause = resume | fortsetzen | reanudar | reprendre
    revoke = revoke | widerrufen | revocar | révoquer
    run, execute, exec, trigger = run | ausführen | ejecutar | exécuter
    save, store = save | speichern | guardar | enregistrer
    schedule = schedule | planen | programar | planifier
    search, find = search | durchsuchen | buscar | chercher
    send = send | senden | enviar | envoyer
    set = set | einstellen | ajustar | régler
    share = share | teilen | compartir | partager
    shut down, shutdown = shut down | herunterfahren | apagar | arrêter
    skip = skip | überspringen | saltar | passer
    start = start | starten | iniciar | démarrer
    stop, kill = stop | stoppen | detener | arrêter
    toggle = switch | umschalten | conmutar | basculer
    transfer = transfer | übertragen | transferir | transférer
    trash = throw away | wegwerfen | tirar | jeter
    turn off, switch off, power off = turn off | ausschalten | apagar | éteindre
    turn on, switch on, power on = turn on | einschalten | encender | allumer
    undo = undo | rückgängig machen | deshacer | annuler
    unlock = unlock | entriegeln | desbloquear | déverrouiller
    upload = upload | hochladen | subir | téléverser
    water = water | gießen | regar | arroser
    write = write | schreiben | escribir | écrire
""")
# In order_cancel and revoke_share, these are not what is done.
_ALSO_NOUNS = """
    answer archive block book broadcast call change copy download draft feed invite list lock order patch
    play post purchase reply run schedule search share store transfer trash trigger upload water
"""
ALSO_NOUNS = frozenset(_ALSO_NOUNS.split())

NOUNS = Vocabulary("""
    alarm = the alarm | den Alarm | la alarma | l'alarme
    calendar = the calendar | den Kalender | el calendario | le calendrier
    command = the command | den Befehl | el comando | la commande
    contact = the contact | den Kontakt | el contacto | le contact
    cover = the blinds and doors | die Rollläden und Tore | las persianas y puertas | les volets et portes
    directory, dir, folder = the folder | den Ordner | la carpeta | le dossier
    door = the door | die Tür | la puerta | la porte
    draft = the draft | den Entwurf | el borrador | le brouillon
    email, mail, gmail message = the email | die E-Mail | el correo | le courriel
    emails, mails = the emails | die E-Mails | los correos | les courriels
    event, calendar event = the event | den Termin | el evento | l'événement
    fan = the fan | den Ventilator | el ventilador | le ventilateur
    file, text file = the file | die Datei | el archivo | le fichier
    files = the files | die Dateien | los archivos | les fichiers
    garden = the garden | den Garten | el jardín | le jardin
    heating = the heating | die Heizung | la calefacción | le chauffage
    item, list item = the item | den Eintrag | el elemento | l'élément
    light = the light | das Licht | la luz | la lumière
    lights = the lights | die Lichter | las luces | les lumières
    list = the list | die Liste | la lista | la liste
    lock = the lock | das Schloss | la cerradura | la serrure
    locks = the locks | die Schlösser | las cerraduras | les serrures
    message = the message | die Nachricht | el mensaje | le message
    note = the note | die Notiz | la nota | la note
    order = the order | die Bestellung | el pedido | la commande
    photo = the photo | das Foto | la foto | la photo
    photos = the photos | die Fotos | las fotos | les photos
    position = the position | die Position | la posición | la position
    task, todo = the task | die Aufgabe | la tarea | la tâche
    temperature, climate temperature = the temperature | die Temperatur | la temperatura | la température
    volume = the volume | die Lautstärke | el volumen | le volume
""")

# By an argument's name, in the order in which they are said: where it goes matters more than what it says.
ROLES = Vocabulary("""
    from, source, sender = from {} | von {} | de {} | de {}
    to, recipient, recipients, to email, phone number = to {} | an {} | a {} | à {}
    destination, dest, new path, destination path = to {} | nach {} | a {} | vers {}
    new name = to {} | in {} | a {} | en {}
    cc = with a copy to {} | mit Kopie an {} | con copia a {} | avec copie à {}
    bcc = with a hidden copy to {} | mit Blindkopie an {} | con copia oculta a {} | avec copie cachée à {}
    attendees, guests, participants = with {} | mit {} | con {} | avec {}
    area, room, floor, folder, directory, location, channel = in {} | in {} | en {} | dans {}
    calendar, calendar id = in the calendar {} | im Kalender {} | en el calendario {} | dans l'agenda {}
    list, list name = on the list {} | auf der Liste {} | en la lista {} | sur la liste {}
    start, start time, start date, start date time = from {} | ab {} | desde {} | à partir de {}
    end, end time, end date, end date time = until {} | bis {} | hasta {} | jusqu'à {}
    hours = for {} hours | für {} Stunden | durante {} horas | pendant {} heures
    minutes = for {} minutes | für {} Minuten | durante {} minutos | pendant {} minutes
    seconds = for {} seconds | für {} Sekunden | durante {} segundos | pendant {} secondes
    subject = with the subject {} | mit dem Betreff {} | con el asunto {} | avec l'objet {}
    body, text, message, content = with the text {} | mit dem Text {} | con el texto {} | avec le texte {}
""")

PIECES = Vocabulary("""
    action = {verb} {rest} | {rest} {verb} | {verb} {rest} | {verb} {rest}
    use = use | verwenden | usar | utiliser
    tool = the tool {} | das Werkzeug {} | la herramienta {} | l'outil {}
    through = through {} | über {} | mediante {} | via {}
    with = with {} | mit {} | con {} | avec {}
    set to = to {} | auf {} | a {} | sur {}
    degrees = {} degrees | {} Grad | {} grados | {} degrés
    percent = {} percent | {} Prozent | {} por ciento | {} pour cent
    of = of | von | de | de
    and = and | und | y | et
    more = {} more | {} weitere | {} más | {} autres
    on screen = and more that is on the screen | und mehr, siehe Bildschirm | y más en pantalla
        | et la suite à l'écran
    and so on = and so on | und so weiter | etcétera | et cetera
    true = on | an | activado | activé
    false = off | aus | desactivado | désactivé
    empty = left empty | leer | vacío | vide
    hidden = kept secret | geheim | en secreto | gardé secret
    star = star | Sternchen | asterisco | astérisque
    id = whose ID ends in {} | mit der Endung {} | que termina en {} | finissant par {}
    everything = everything | alles | todo | tout
""")

# What a tool does besides what its name says.
WARNINGS = Vocabulary("""
    overwrites = That replaces what is there. | Das ersetzt, was dort steht. | Eso reemplaza lo que haya.
        | Cela remplace ce qui s'y trouve.
    unlocks = If that is a lock, this unlocks it. | Ein Schloss wird dadurch entriegelt.
        | Si es una cerradura, se abre. | Si c'est une serrure, cela la déverrouille.
    unlocks all = That also unlocks any locks. | Auch Schlösser werden entriegelt.
        | También se abren las cerraduras. | Cela déverrouille aussi les serrures.
    opens = A lock would be locked, and a garage door or a valve opened.
        | Schlösser werden dadurch verriegelt, Tore und Ventile geöffnet.
        | Eso cierra cerraduras y abre portones y válvulas.
        | Cela verrouille les serrures et ouvre portails et vannes.
""")
