<?xml version="1.0"?>
<dblp>
<article key="journals/yarn/Sliver13">
<author pid="999/0001">Kai Sliver</author><title>Drafting Wool by Hand.</title><year>2013</year>
<journal>Yarn Letters</journal><ee>https://example.org/drafting</ee><ee>https://example.org/mirror/drafting</ee>
</article>
<article key="journals/yarn/Noil08" publtype="withdrawn">
<author>Pia Noil</author><title>Spinning Straw into Gold.</title><year>2008</year><journal>Yarn Letters</journal>
</article>
</dblp>
