-- Finds the nearest of some vectors that are stored as blobs, and takes a moving median.
create table colours(name, direction);
insert into colours values
    ('red', normalized('[255, 0, 0]')),
    ('olive', normalized('[128, 128, 0]')),
    ('teal', normalized('[0, 128, 128]'));
select name from colours order by cosine_distance(direction, '[200, 180, 20]') limit 1;

select median(value) over (order by key rows 2 preceding) from json_each('[1, 9, 2, 8, 3]');
