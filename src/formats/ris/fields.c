#include "formats/ris/ris.h"

const BwRisField BW_RIS_FIELDS[] = {{"TI T1 CT", BW_TITLE},
                                    {"ST", BW_SHORT_TITLE},
                                    {"T3", BW_SERIES},
                                    {"J2 JA J1 JO", BW_SHORT_CONTAINER},
                                    {"VL VO", BW_VOLUME},
                                    {"IS", BW_NUMBER},
                                    {"C7", BW_ARTICLE_NUMBER},
                                    {"ET", BW_EDITION},
                                    {"CY PP", BW_ADDRESS},
                                    {"DO DI", BW_DOI},
                                    {"L1", BW_PDF},
                                    {"LA", BW_LANGUAGE},
                                    {"AB N2", BW_ABSTRACT},
                                    {"Y2", BW_ACCESSED},
                                    {NULL, BW_TYPE}};
