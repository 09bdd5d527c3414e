<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE dblp SYSTEM "dblp.dtd">
<dblp><!-- c --><inproceedings key="conf/w/B20" mdate="2020-01-01"><author orcid="0000-0002-1825-0097" pid="1/2">Ada M&uuml;ller 0001</author>
<title>On <i>x</i><sub>2</sub> &#x41;<![CDATA[<]]>.</title><pages>1-2</pages><year>2020</year><crossref>conf/w/2020</crossref><ee type="oa">https://doi.org/10.1000/x</ee><cite>conf/w/2020</cite></inproceedings>
<proceedings key="conf/w/2020"><editor>Bo Li</editor><title>W</title><series href="db/series/s">S</series><isbn>978-0-00-000000-2</isbn></proceedings>
<www key="homepages/1/2"><author>Ada M&uuml;ller 0001</author><title>Home Page</title><note type="affiliation">Loom</note><url>https://example.org/</url></www></dblp>
