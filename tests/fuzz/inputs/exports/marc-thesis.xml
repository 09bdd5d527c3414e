<marc:collection><marc:record><marc:leader>00000nam a2200000 a 4500</marc:leader>
<marc:datafield tag="245"><marc:subfield code="a">Silt = Limon</marc:subfield></marc:datafield>
<marc:datafield tag="264" ind2="1"><marc:subfield code="a">Ely :</marc:subfield><marc:subfield code="b">Loom Press,</marc:subfield><marc:subfield code="c">[2020]</marc:subfield></marc:datafield>
<marc:datafield tag="502"><marc:subfield code="a">Thesis (Ph. D.)--Harwick University, 2020.</marc:subfield></marc:datafield>
</marc:record></marc:collection>
