-- PostgreSQL's image runs this once, through psql. Queries run as reader, which can do nothing but select.
\getenv store_password STORE_PASSWORD
\getenv reader_password READER_PASSWORD
CREATE ROLE writer LOGIN PASSWORD :'store_password';
CREATE ROLE reader LOGIN PASSWORD :'reader_password';
CREATE DATABASE pumphouse OWNER writer;
