.bail on
.mode list
.headers off
LOAD 'dist/duckdb/@MODULE@.duckdb_extension';

SELECT if(list(value) = ['mortise', 'and', 'tenon'], 'ok', error('wrong words'))
FROM words('mortise and tenon');
