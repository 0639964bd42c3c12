<?xml version="1.0" encoding="UTF-8"?>
<miv schemaVersion="1.0.0">
  <tijd_publicatie>2024-03-04T08:05:00+01:00</tijd_publicatie>
  <meetpunt beschrijvende_id="H101L10" unieke_id="101">
    <tijd_waarneming>2024-03-04T08:04:00+01:00</tijd_waarneming>
    <actueel_publicatie>1</actueel_publicatie>
    <defect>0</defect>
    <meetdata klasse_id="2">
      <verkeersintensiteit>13</verkeersintensiteit>
      <voertuigsnelheid_rekenkundig>73</voertuigsnelheid_rekenkundig>
    </meetdata>
  </meetpunt>
  <meetpunt beschrijvende_id="H102L10" unieke_id="102">
    <tijd_waarneming>2024-03-04T08:04:00+01:00</tijd_waarneming>
    <actueel_publicatie>1</actueel_publicatie>
    <defect>0</defect>
    <meetdata klasse_id="2">
      <verkeersintensiteit>20</verkeersintensiteit>
      <voertuigsnelheid_rekenkundig>111</voertuigsnelheid_rekenkundig>
    </meetdata>
  </meetpunt>
  <meetpunt beschrijvende_id="H103L10" unieke_id="103">
    <tijd_waarneming>2024-03-04T08:04:00+01:00</tijd_waarneming>
    <actueel_publicatie>1</actueel_publicatie>
    <defect>0</defect>
    <meetdata klasse_id="2">
      <verkeersintensiteit>27</verkeersintensiteit>
      <voertuigsnelheid_rekenkundig>71</voertuigsnelheid_rekenkundig>
    </meetdata>
  </meetpunt>
</miv>
