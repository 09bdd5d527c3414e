<o:OAI-PMH xmlns:o="http://www.openarchives.org/OAI/2.0/"><o:record xmlns:m="http://www.loc.gov/mods/v3"><o:metadata>
<m:mods><m:titleInfo><m:title>Silt</m:title></m:titleInfo></m:mods></o:metadata></o:record></o:OAI-PMH>
