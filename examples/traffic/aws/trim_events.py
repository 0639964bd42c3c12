"""The preprocessing Lambda: drops the events of broken sensors, and keeps six fields of the rest."""

import base64
import json

FIELDS = (
    "unieke_id",
    "tijd_waarneming",
    "defect",
    "actueel_publicatie",
    "verkeersintensiteit_klasse2",
    "voertuigsnelheid_rekenkundig_klasse2",
)


def answer(record):
    try:
        event = json.loads(base64.b64decode(record["data"]))
        trimmed = {name: event[name] for name in FIELDS}
    except (ValueError, KeyError, TypeError):
        return {"result": "ProcessingFailed"}
    if trimmed["defect"] != "0":
        return {"result": "Dropped"}
    return {"result": "Ok", "data": base64.b64encode(json.dumps(trimmed).encode()).decode()}


def handler(event, context):
    return {"records": [{"recordId": record["recordId"], **answer(record)} for record in event["records"]]}
