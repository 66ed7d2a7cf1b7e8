# Keeps a FHIR R4 server's patients and encounters in step with an ADT feed.
# It is off, because it needs a FHIR server: set FHIR_URL and `enabled: true`.
# To see what it would send:  pathways try adt-to-fhir FILE
enabled: false
source:
  type: mllp
  listen: 127.0.0.1:2577
transform: transforms/adt-to-fhir.ts
vars:
  timeZone: America/Chicago # of the times that carry no offset
  # A number is unique only within its assigning authority, so each authority has its own systems:
  # those listed here, else its OID or URI, else `systemBase` with its name added.
  systemBase: https://example.org/fhir/
  # systems:
  #   NORTH: { patient: https://north.example.org/mrn, visit: https://north.example.org/visit }
destinations:
  - name: fhir
    type: http
    url: ${FHIR_URL:-http://127.0.0.1:8090/fhir}
    fhir: true
    # auth:
    #   smart:
    #     tokenUrl: https://fhir.example.org/oauth2/token
    #     clientId: pathways
    #     key: secrets/fhir.pem
    #     keyId: key-1
    #     scope: ["system/*.crus"]
