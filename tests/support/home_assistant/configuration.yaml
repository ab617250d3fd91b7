homeassistant:
  name: Test
  latitude: 51.5
  longitude: -0.1
  unit_system: metric
  time_zone: UTC
  country: GB
  customize:
    lock.kitchen_door: {friendly_name: Back Door}
    media_player.living_room: {friendly_name: TV}
    vacuum.demo_vacuum_0_ground_floor: {friendly_name: Roomba}
api:
websocket_api:
config:
intent:
conversation:
demo:
input_boolean:
  gate_relay: {name: Side Gate}
scene:
  - {id: cosy, name: Cosy, entities: {light.bed_light: "on"}}
  - {id: welcome, name: Welcome, entities: {light.bed_light: "on", lock.front_door: unlocked}}
script:
  bedtime:
    alias: Bedtime
    sequence:
      - {action: light.turn_off, target: {entity_id: light.kitchen_lights}}
      - {action: lock.lock, target: {entity_id: lock.front_door}}
  party:
    alias: Party
    sequence:
      - if: "{{ true }}"
        then: [{action: script.let_in}]
  let_in:
    alias: Let In
    sequence: [{action: lock.unlock, target: {entity_id: lock.front_door}}]
  mystery:
    alias: Mystery
    sequence: [{event: something}]
