Silverfin in the Gulf of Brannish declined 90 percent in 15 years.
The main cause was overfishing by subsidized factory trawlers under quotas that exceeded scientific advice.
Warmer water and the loss of eelgrass contributed.
In January 1999 Norland and Estmark banned silverfin fishing for three years, putting 14,000 people out of work.
In Kettle Cove unemployment reached 45 percent, a quarter of the residents left, and depression and drinking increased.
The governments offered $300 million in aid, scrapped 620 boats, closed spawning grounds and began joint patrols against poachers.
A hatchery program failed.
By December 2000 the stock had doubled, but it remained a fifth of its earlier size.
Scientists expect recovery to take ten years and want the ban extended to 2004.
