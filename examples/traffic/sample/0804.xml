<?xml version="1.0" encoding="UTF-8"?>
<miv schemaVersion="1.0.0">
  <tijd_publicatie>2024-03-04T08:04:00+01:00</tijd_publicatie>
  <meetpunt beschrijvende_id="H101L10" unieke_id="101">
    <tijd_waarneming>2024-03-04T08:03:00+01:00</tijd_waarneming>
    <actueel_publicatie>1</actueel_publicatie>
    <defect>0</defect>
    <meetdata klasse_id="2">
      <verkeersintensiteit>25</verkeersintensiteit>
      <voertuigsnelheid_rekenkundig>46</voertuigsnelheid_rekenkundig>
    </meetdata>
  </meetpunt>
  <meetpunt beschrijvende_id="H102L10" unieke_id="102">
    <tijd_waarneming>2024-03-04T08:03:00+01:00</tijd_waarneming>
    <actueel_publicatie>1</actueel_publicatie>
    <defect>0</defect>
    <meetdata klasse_id="2">
      <verkeersintensiteit>15</verkeersintensiteit>
      <voertuigsnelheid_rekenkundig>108</voertuigsnelheid_rekenkundig>
    </meetdata>
  </meetpunt>
  <meetpunt beschrijvende_id="H103L10" unieke_id="103">
    <tijd_waarneming>2024-03-04T08:03:00+01:00</tijd_waarneming>
    <actueel_publicatie>1</actueel_publicatie>
    <defect>0</defect>
    <meetdata klasse_id="2">
      <verkeersintensiteit>22</verkeersintensiteit>
      <voertuigsnelheid_rekenkundig>62</voertuigsnelheid_rekenkundig>
    </meetdata>
  </meetpunt>
</miv>
