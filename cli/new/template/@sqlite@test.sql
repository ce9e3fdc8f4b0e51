.bail on
.load dist/sqlite/@MODULE@

CREATE TEMP TABLE expect (is_right NOT NULL CHECK (is_right));
INSERT INTO expect SELECT group_concat(value, '|') = 'mortise|and|tenon' FROM words('mortise and tenon');
SELECT 'ok';
