# Not an overlay. A bundled service extends one of these, by whether a setting names a server in its place.
# An empty profile would not do for the first: it is on only while COMPOSE_PROFILES names no other.
services:
  bundled:
    scale: 1
  bundled-but-replaced:
    profiles: [replaced] # so that its image is not pulled
    scale: 0 # for COMPOSE_PROFILES=*
