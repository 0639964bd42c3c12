# The same speeds, as a Kinesis Data Analytics application. Pumphouse runs this file as it is.
AWSTemplateFormatVersion: '2010-09-09'

Parameters:
  JamSpeed: {Type: Number, Default: 40}
  Role: {Type: String}
  EventsArn: {Type: String, Default: 'arn:aws:firehose:eu-west-1:123456789012:deliverystream/traffic-events'}
  TrimArn: {Type: String, Default: 'arn:aws:lambda:eu-west-1:123456789012:function:trim-events'}
  SpeedsArn: {Type: String, Default: 'arn:aws:kinesis:eu-west-1:123456789012:stream/traffic-speeds'}
  BucketArn: {Type: String}

Resources:
  Traffic:
    Type: AWS::KinesisAnalytics::Application
    Properties:
      ApplicationName: traffic
      Inputs:
        - NamePrefix: SOURCE_SQL_STREAM
          KinesisFirehoseInput: {ResourceARN: !Ref EventsArn, RoleARN: !Ref Role}
          InputProcessingConfiguration:
            InputLambdaProcessor: {ResourceARN: !Ref TrimArn, RoleARN: !Ref Role}
          InputSchema:
            RecordFormat: {RecordFormatType: JSON}
            RecordColumns:
              - {Name: id, SqlType: INTEGER, Mapping: $.unieke_id}
              - {Name: observed, SqlType: INTEGER, Mapping: $.tijd_waarneming}
              - {Name: defect, SqlType: INTEGER, Mapping: $.defect}
              - {Name: up_to_date, SqlType: INTEGER, Mapping: $.actueel_publicatie}
              - {Name: cars, SqlType: INTEGER, Mapping: $.verkeersintensiteit_klasse2}
              - {Name: speed, SqlType: INTEGER, Mapping: $.voertuigsnelheid_rekenkundig_klasse2}
      ApplicationCode: !Sub |
        CREATE OR REPLACE STREAM "TRENDS" (
            "OBSERVED" TIMESTAMP, "ID" INTEGER,
            "SPEED" INTEGER, "PREVIOUS_SPEED" INTEGER, "AVERAGE_2" INTEGER, "AVERAGE_10" INTEGER);

        CREATE OR REPLACE PUMP "FIND_TRENDS" AS INSERT INTO "TRENDS"
          SELECT STREAM TO_TIMESTAMP(CAST("observed" AS BIGINT) * 1000), "id",
                 AVG("speed") OVER instant,
                 LAG("speed", 1, "speed") OVER latest,
                 AVG("speed") OVER two_minutes,
                 AVG("speed") OVER ten_minutes
          FROM "SOURCE_SQL_STREAM_001"
          WHERE "defect" = 0 AND "up_to_date" = 1 AND "cars" > 0 AND "speed" < 251
          WINDOW latest      AS (PARTITION BY "id" ROWS 3 PRECEDING),
                 instant     AS (PARTITION BY "id" RANGE INTERVAL '0' MINUTE PRECEDING),
                 two_minutes AS (PARTITION BY "id" RANGE INTERVAL '2' MINUTE PRECEDING),
                 ten_minutes AS (PARTITION BY "id" RANGE INTERVAL '10' MINUTE PRECEDING);

        CREATE OR REPLACE STREAM "SPEEDS" (
            "OBSERVED" TIMESTAMP, "ID" INTEGER, "PLACE" VARCHAR(128),
            "SPEED" INTEGER, "PREVIOUS_SPEED" INTEGER, "AVERAGE_2" INTEGER, "AVERAGE_10" INTEGER);

        CREATE OR REPLACE PUMP "NAME_PLACES" AS INSERT INTO "SPEEDS"
          SELECT STREAM t.observed, t.id, p."name", t.speed, t.previous_speed, t.average_2, t.average_10
          FROM "TRENDS" AS t LEFT JOIN "PLACES" AS p ON CAST(t.id AS VARCHAR(16)) = p."id";

        -- KDA had no alerts: this is every crossing of the limit, and a Lambda had to stop the flapping.
        CREATE OR REPLACE STREAM "JAMS" ("ID" INTEGER, "PLACE" VARCHAR(128), "JAMMED" BOOLEAN);

        CREATE OR REPLACE PUMP "FIND_JAMS" AS INSERT INTO "JAMS"
          SELECT STREAM id, place, speed < ${JamSpeed} FROM "SPEEDS"
          WHERE (speed < ${JamSpeed}) <> (previous_speed < ${JamSpeed});

  Places:
    Type: AWS::KinesisAnalytics::ApplicationReferenceDataSource
    Properties:
      ApplicationName: !Ref Traffic
      ReferenceDataSource:
        TableName: PLACES
        S3ReferenceDataSource: {BucketARN: !Ref BucketArn, FileKey: ../places.tsv, ReferenceRoleARN: !Ref Role}
        ReferenceSchema:
          RecordFormat:
            RecordFormatType: CSV
            MappingParameters:
              CSVMappingParameters: {RecordRowDelimiter: "\n", RecordColumnDelimiter: "\t"}
          # KDA reads a header as a row, so every column is text.
          RecordColumns:
            - {Name: label, SqlType: VARCHAR(160)}
            - {Name: name, SqlType: VARCHAR(128)}
            - {Name: id, SqlType: VARCHAR(16)}

  Speeds:
    Type: AWS::KinesisAnalytics::ApplicationOutput
    Properties:
      ApplicationName: !Ref Traffic
      Output:
        Name: SPEEDS
        DestinationSchema: {RecordFormatType: JSON}
        KinesisStreamsOutput: {ResourceARN: !Ref SpeedsArn, RoleARN: !Ref Role}
